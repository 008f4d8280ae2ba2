#include "report/log.h"

#include "base/logfile.h"
#include "base/options.h"
#include "base/process.h"
#include "base/table.h"
#include "base/thread.h"
#include "driver/names.h"
#include "report/render.h"

#include <inttypes.h>
#include <sys/utsname.h>
#include <time.h>

enum { MOST_NOTICES = 200, MOST_ALERTS = 20 };

static struct lock lock;
static struct logfile text_log, json_log;
static unsigned alerts;

static void add_alert(struct text *line, const char *alert)
{
    text_printf(line, "clblame: %s; see ",
                ++alerts < MOST_ALERTS ? alert : "further errors are not shown here");
    text_add_plain(line, text_string(&text_log.path));
    text_add(line, "\n");
}

void log_write(struct text *text, struct text *json, const char *alert)
{
    struct text line = {0};
    lock_take(&lock);
    logfile_write(&text_log, text);
    logfile_write(&json_log, json);
    if (alert && text_log.target == LOGFILE_FILE && alerts < MOST_ALERTS) {
        add_alert(&line, alert);
        logfile_to_stderr(&line);
    }
    lock_drop(&lock);
    text_free(&line);
    text_free(text);
    text_free(json);
}

static void add_options(struct text *text, struct text *json)
{
    text_add(text, "options:");
    text_add(json, ",\"options\":{");
    bool any = false;
    for (int i = 0; i < OPTION_COUNT; i++) {
        if (!options_given[i])
            continue;
        any = true;
        text_printf(text, " %s=", option_table[i].variable);
        text_add_plain(text, options_given[i]);
        render_json_string(json, option_table[i].variable, options_given[i]);
    }
    text_add(text, any ? "\n" : " the defaults\n");
    text_add(json, "}");
}

void log_open(void)
{
    logfile_choose(&text_log, options.log, !options_given[OPTION_ID_log]);
    logfile_choose(&json_log, options.json, false);
    alerts = 0;

    struct text text = {0}, json = {0}, command = {0}, arguments = {0}, folder = {0};
    struct utsname host = {0};
    struct tm now = {0};
    uname(&host);
    gmtime_r(&(time_t){time(NULL)}, &now);
    struct phrase started = text_phrase("%d-%02d-%02dT%02d:%02d:%02dZ", now.tm_year + 1900, now.tm_mon + 1,
                                        now.tm_mday, now.tm_hour, now.tm_min, now.tm_sec);
    process_add_command(&command);
    process_read_arguments(&arguments);
    process_add_path(&folder, "");

    text_printf(&text, "clblame " CLBLAME_VERSION ", process %d on %s, %s\nprogram:", (int)process_id(),
                host.nodename, started.string);
    text_add_plain(&text, text_string(&command));
    text_add(&text, "\n");
    render_json_start(&json, "header");
    render_json_string(&json, "version", CLBLAME_VERSION);
    render_json_string(&json, "program", process_name());
    render_json_lines(&json, "arguments", &arguments);
    render_json_string(&json, "folder", text_string(&folder));
    render_json_string(&json, "host", host.nodename);
    render_json_string(&json, "started", started.string);
    add_options(&text, &json);
    text_add(&json, "}\n");
    log_write(&text, &json, NULL);
    text_free(&command);
    text_free(&arguments);
    text_free(&folder);
}

static void write_notice(bool loud, const char *format, va_list arguments)
{
    static struct table seen;
    static atomic_uint count;
    struct text message = {0}, text = {0}, json = {0};
    text_vprintf(&message, format, arguments);
    uint64_t key = table_mix_string(process_id(), text_string(&message)) | 1;
    if (count <= MOST_NOTICES && !table_get(&seen, key) && table_put(&seen, key, &seen)) {
        const char *said = ++count > MOST_NOTICES ? "further notices are not logged" : text_string(&message);
        text_add(&text, "clblame: ");
        text_add_plain(&text, said);
        text_add(&text, "\n");
        render_json_start(&json, "notice");
        render_json_string(&json, "message", said);
        text_add(&json, "}\n");
        lock_take(&lock);
        if (loud && text_log.target != LOGFILE_STDERR)
            logfile_to_stderr(&text);
        lock_drop(&lock);
        log_write(&text, &json, NULL);
    }
    text_free(&message);
}

void log_notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_notice(false, format, arguments);
    va_end(arguments);
}

void log_complaint(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_notice(true, format, arguments);
    va_end(arguments);
}

void log_device(struct device *device)
{
    if (atomic_exchange(&device->announced, true))
        return;
    struct text line = {0}, text = {0}, json = {0};
    text_printf(&line, "device: %s, %s, driver %s, on platform %s", device->limits.name, device->version,
                device->driver_version, device->platform_name);
    text_add_plain(&text, text_string(&line));
    text_add(&text, "\n\n");
    render_json_start(&json, "device");
    render_json_string(&json, "name", device->limits.name);
    render_json_string(&json, "version", device->version);
    render_json_string(&json, "driver", device->driver_version);
    render_json_string(&json, "platform", device->platform_name);
    render_json_number(&json, "global_memory", device->limits.global_memory);
    render_json_number(&json, "local_memory", device->limits.local_memory);
    text_add(&json, "}\n");
    log_write(&text, &json, NULL);
    text_free(&line);
}

void log_call(const char *call, const char *arguments, cl_int code, const char *result)
{
    struct text text = {0}, json = {0};
    text_printf(&text, "[thread %u] %s(", thread_number(), call);
    text_add_plain(&text, arguments);
    text_add(&text, ") = ");
    text_add_plain(&text, result && !code ? result : names_error(code).string);
    text_add(&text, "\n");
    render_json_start(&json, "call");
    render_json_number(&json, "thread", thread_number());
    render_json_string(&json, "call", call);
    render_json_string(&json, "arguments", arguments);
    render_json_string(&json, "result", result);
    text_printf(&json, ",\"code\":%d}\n", code);
    log_write(&text, &json, NULL);
}
