#include "report/log.h"

#include "base/logfile.h"
#include "base/process.h"
#include "base/rank.h"
#include "base/thread.h"
#include "common/cl_names.h"
#include "common/hash_map.h"
#include "common/options.h"
#include "report/render_json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

enum { MOST_NOTICES = 200, MOST_ALERTS = 20 };

static struct lock lock;
static struct logfile text_log, json_log, json_copy;
static unsigned alerts;

static void add_alert(struct strbuf *line, const char *alert)
{
    strbuf_printf(line, "clblame: %s; see ",
                  ++alerts < MOST_ALERTS ? alert : "further errors are not shown here");
    strbuf_add_plain(line, strbuf_string(&text_log.path));
    strbuf_add(line, "\n");
}

void log_write(struct strbuf *text, struct strbuf *json, const char *alert)
{
    struct strbuf line = {0};
    lock_take(&lock);
    logfile_write(&text_log, text);
    logfile_write(&json_log, json);
    logfile_write(&json_copy, json);
    if (alert && text_log.target == LOGFILE_FILE && alerts < MOST_ALERTS) {
        add_alert(&line, alert);
        logfile_to_stderr(&line);
    }
    lock_drop(&lock);
    strbuf_free(&line);
    strbuf_free(text);
    strbuf_free(json);
}

void log_copy_json_to(const char *path)
{
    lock_take(&lock);
    logfile_choose(&json_copy, path, false);
    lock_drop(&lock);
}

static void add_rank(struct strbuf *text, struct strbuf *json)
{
    struct rank rank = rank_read();
    if (rank.number < 0)
        return;
    strbuf_printf(text, "rank: %d", rank.number);
    if (rank.count)
        strbuf_printf(text, " of %d", rank.count);
    strbuf_add(text, "\n");
    strbuf_printf(json, ",\"rank\":%d", rank.number);
    json_write_number(json, "ranks", rank.count);
}

static void add_options(struct strbuf *text, struct strbuf *json)
{
    strbuf_add(text, "options:");
    strbuf_add(json, ",\"options\":{");
    bool any = false;
    for (int i = 0; i < OPTION_COUNT; i++) {
        if (!options_given[i])
            continue;
        any = true;
        strbuf_printf(text, " %s=", option_table[i].variable);
        strbuf_add_plain(text, options_given[i]);
        json_write_string(json, option_table[i].variable, options_given[i]);
    }
    strbuf_add(text, any ? "\n" : " the defaults\n");
    strbuf_add(json, "}");
}

void log_open(void)
{
    logfile_choose(&text_log, options.log, !options_given[OPTION_ID_log]);
    logfile_choose(&json_log, options.json, false);
    alerts = 0;

    struct strbuf text = {0}, json = {0}, command = {0}, arguments = {0}, folder = {0};
    struct utsname host = {0};
    struct tm now = {0};
    uname(&host);
    gmtime_r(&(time_t){time(NULL)}, &now);
    struct phrase started = phrase_printf("%d-%02d-%02dT%02d:%02d:%02dZ", now.tm_year + 1900, now.tm_mon + 1,
                                          now.tm_mday, now.tm_hour, now.tm_min, now.tm_sec);
    process_add_command(&command);
    process_read_arguments(&arguments);
    start_folder_add_path(&folder, "");

    strbuf_printf(&text, "clblame " CLBLAME_VERSION ", process %d on %s, %s\nprogram:", (int)process_id(),
                  host.nodename, started.string);
    strbuf_add_plain(&text, strbuf_string(&command));
    strbuf_add(&text, "\n");
    render_json_start(&json, "header");
    json_write_string(&json, "version", CLBLAME_VERSION);
    json_write_string(&json, "program", process_name());
    json_write_lines(&json, "arguments", &arguments);
    json_write_string(&json, "folder", strbuf_string(&folder));
    json_write_string(&json, "host", host.nodename);
    json_write_string(&json, "started", started.string);
    add_rank(&text, &json);
    add_options(&text, &json);
    strbuf_add(&json, "}\n");
    log_write(&text, &json, NULL);
    strbuf_free(&command);
    strbuf_free(&arguments);
    strbuf_free(&folder);
}

static void write_notice(bool loud, bool is_about_options, const char *format, va_list arguments)
{
    static struct hash_map seen;
    static atomic_uint count;
    struct strbuf message = {0}, text = {0}, json = {0};
    strbuf_vprintf(&message, format, arguments);
    uint64_t key = hash_mix_string(process_id(), strbuf_string(&message)) | 1;
    if (count <= MOST_NOTICES && !hash_map_get(&seen, key) && hash_map_put(&seen, key, &seen)) {
        const char *said =
            ++count > MOST_NOTICES ? "further notices are not logged" : strbuf_string(&message);
        strbuf_add(&text, "clblame: ");
        strbuf_add_plain(&text, said);
        strbuf_add(&text, "\n");
        render_json_start(&json, "notice");
        json_write_string(&json, "message", said);
        strbuf_add(&json, is_about_options ? ",\"about_options\":true}\n" : "}\n");
        lock_take(&lock);
        if (loud && text_log.target != LOGFILE_STDERR)
            logfile_to_stderr(&text);
        lock_drop(&lock);
        log_write(&text, &json, NULL);
    }
    strbuf_free(&message);
}

void log_notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_notice(false, false, format, arguments);
    va_end(arguments);
}

void log_complaint(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_notice(true, false, format, arguments);
    va_end(arguments);
}

void log_option_complaint(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_notice(!getenv(OPTIONS_SHOWN_BY_LAUNCHER), true, format, arguments);
    va_end(arguments);
}

void log_device(struct device *device)
{
    if (atomic_exchange(&device->announced, true))
        return;
    struct strbuf line = {0}, text = {0}, json = {0};
    strbuf_printf(&line, "device: %s, %s, driver %s, on platform %s", device->limits.name, device->version,
                  device->driver_version, device->platform_name);
    strbuf_add_plain(&text, strbuf_string(&line));
    strbuf_add(&text, "\n\n");
    render_json_start(&json, "device");
    json_write_string(&json, "name", device->limits.name);
    json_write_string(&json, "version", device->version);
    json_write_string(&json, "driver", device->driver_version);
    json_write_string(&json, "platform", device->platform_name);
    json_write_number(&json, "global_memory", device->limits.global_memory);
    json_write_number(&json, "local_memory", device->limits.local_memory);
    strbuf_add(&json, "}\n");
    log_write(&text, &json, NULL);
    strbuf_free(&line);
}

void log_call(const char *call, const char *arguments, cl_int code, const char *result)
{
    struct strbuf text = {0}, json = {0};
    strbuf_printf(&text, "[thread %u] %s(", thread_number(), call);
    strbuf_add_plain(&text, arguments);
    strbuf_add(&text, ") = ");
    strbuf_add_plain(&text, result && !code ? result : names_error(code).string);
    strbuf_add(&text, "\n");
    render_json_start(&json, "call");
    json_write_number(&json, "thread", thread_number());
    json_write_string(&json, "call", call);
    json_write_string(&json, "arguments", arguments);
    json_write_string(&json, "result", result);
    strbuf_printf(&json, ",\"code\":%d}\n", code);
    log_write(&text, &json, NULL);
}
