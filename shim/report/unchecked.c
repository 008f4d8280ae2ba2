#include "report/unchecked.h"

#include "common/coverage.h"
#include "common/intern.h"
#include "common/lock.h"
#include "common/options.h"
#include "report/log.h"
#include "report/render_json.h"

#include <inttypes.h>
#include <stdlib.h>

static struct lock lock;
static struct coverage coverage;
static bool is_forked;

static void add_group(struct strbuf *json, const struct unchecked_group *group)
{
    struct strbuf kernels = {0};
    for (unsigned i = 0; i < COVERAGE_KERNELS && group->kernels[i]; i++)
        strbuf_append(&kernels, group->kernels[i], strlen(group->kernels[i]) + 1);
    json_write_string(json, "check", group->check);
    json_write_string(json, "reason", group->reason);
    json_write_number(json, "launches", group->launches);
    json_write_lines(json, "kernels", &kernels);
    strbuf_free(&kernels);
}

void unchecked_note_launch(const char *check, const char *kernel, const char *reason)
{
    struct unchecked_group one = {intern(check), intern(reason), 1, {intern(kernel)}};
    lock_take(&lock);
    bool is_first = coverage_add_launches(&coverage, &one)->launches == 1;
    lock_drop(&lock);
    if (!is_first)
        return;
    /* A process may end without a summary. */
    struct strbuf none = {0}, json = {0};
    render_json_start(&json, "unchecked");
    add_group(&json, &one);
    strbuf_add(&json, "}\n");
    log_write(&none, &json, NULL);
}

void unchecked_note_site(bool quietly, const char *format, ...)
{
    struct strbuf words = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vprintf(&words, format, arguments);
    va_end(arguments);
    const char *site = intern(strbuf_string(&words));
    lock_take(&lock);
    coverage_add_site(&coverage, site);
    lock_drop(&lock);
    if (!quietly)
        log_notice("not checked: %s", strbuf_string(&words));
    strbuf_free(&words);
}

static void add_fields(struct strbuf *json)
{
    uint64_t launches = 0;
    strbuf_add(json, ",\"unchecked\":[");
    for (unsigned i = 0; i < coverage.group_count; i++) {
        strbuf_add(json, i ? ",{" : "{");
        add_group(json, &coverage.groups[i]);
        strbuf_add(json, "}");
        launches += coverage.groups[i].check ? 0 : coverage.groups[i].launches;
    }
    strbuf_printf(json, "],\"unchecked_launches\":%" PRIu64 ",\"unchecked_sites\":[", launches);
    for (unsigned i = 0; i < coverage.site_count; i++) {
        strbuf_add(json, i ? "," : "");
        strbuf_add_json(json, coverage.sites[i]);
    }
    strbuf_add(json, "]");
}

void unchecked_add_summary(struct strbuf *text, struct strbuf *json)
{
    struct strbuf lines = {0};
    lock_take(&lock);
    add_fields(json);
    coverage_describe(&lines, &coverage);
    lock_drop(&lock);
    STRBUF_EACH (line, &lines) {
        strbuf_add(text, "  ");
        strbuf_add_plain(text, line);
        strbuf_add(text, "\n");
    }
    strbuf_free(&lines);
}

bool unchecked_meets_requirement(bool has_checked_launch)
{
    if (!options.require_checked)
        return true;
    bool has_launcher = getenv(COVERAGE_JUDGED_BY_LAUNCHER);
    struct strbuf lines = {0}, text = {0};
    lock_take(&lock);
    const char *shortfall = coverage_shortfall(&coverage, has_checked_launch || has_launcher || is_forked);
    coverage_describe(&lines, &coverage);
    lock_drop(&lock);
    STRBUF_EACH (line, &lines)
        strbuf_printf(&text, "; %s", line);
    /* The launcher gives the reasons for all processes together. */
    if (shortfall)
        log_complaint("CLBLAME_REQUIRE_CHECKED fails this process: %s%s", shortfall,
                      has_launcher ? "" : strbuf_string(&text));
    strbuf_free(&lines);
    strbuf_free(&text);
    return !shortfall;
}

void unchecked_reset(void)
{
    coverage.group_count = coverage.site_count = 0;
    is_forked = true;
}
