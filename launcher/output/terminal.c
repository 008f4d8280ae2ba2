#include "output/terminal.h"

#include "cli/path.h"
#include "common/phrase.h"
#include "common/render_text.h"
#include "logs/intern.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define BOLD "1"
#define GREEN "32"
static const char *const severity_colors[SEVERITY_COUNT] = {"1;36", "1;33", "1;31"};

struct page {
    struct strbuf text;
    bool colored;
};

static bool wants_color(FILE *out, const char *color)
{
    if (color && strcmp(color, "auto") != 0)
        return strcmp(color, "always") == 0;
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0) && isatty(fileno(out));
}

/* All words from logs pass through here, so none of them can act on the terminal. */
PRINTF_LIKE(3) static void add(struct page *page, const char *color, const char *format, ...)
{
    struct strbuf words = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vprintf(&words, format, arguments);
    va_end(arguments);
    if (color && page->colored)
        strbuf_printf(&page->text, "\033[%sm", color);
    strbuf_add_plain(&page->text, strbuf_string(&words));
    if (color && page->colored)
        strbuf_add(&page->text, "\033[0m");
    strbuf_free(&words);
}

static void end_line(struct page *page)
{
    strbuf_add(&page->text, "\n");
}

static void add_headline(struct page *page, const struct logged_finding *logged)
{
    enum severity severity = logged->finding.severity;
    add(page, severity_colors[severity], "%s[%s]", severity_names[severity], logged->rule);
    add(page, BOLD, ": %s", strbuf_string(&logged->finding.message));
    if (logged->certainty && logged->finding.rule != RULE_UNEXPLAINED)
        add(page, NULL, " (%s)", logged->certainty);
}

static void add_process(struct page *page, const struct merged_findings *merged,
                        const struct process *process)
{
    add(page, NULL, "%s[%" PRIu64 "]", process->program ? process->program : "process", process->pid);
    if (merged->many_hosts && process->host)
        add(page, NULL, " on %s", process->host);
}

static void add_occurrences(struct page *page, const struct merged_findings *merged,
                            const struct group *group)
{
    if (group->count == 1 && merged->processes == 1)
        return;
    add(page, NULL, "  happened %s", group->count == 1 ? "once" : phrase_count(group->count, "time").string);
    if (merged->processes > 1) {
        add(page, NULL, " in %" PRIu64 " of %" PRIu64 " processes", group->process_count, merged->processes);
        for (unsigned i = 0; i < MOST_NAMED_PROCESSES && group->named[i]; i++) {
            add(page, NULL, "%s", i ? ", " : ": ");
            add_process(page, merged, group->named[i]);
        }
        if (group->process_count > MOST_NAMED_PROCESSES)
            add(page, NULL, " and %" PRIu64 " more", group->process_count - MOST_NAMED_PROCESSES);
    }
    end_line(page);
}

/* The lines are the text log's own: a headline, the cause, and so on, and last the next step. */
static void add_finding(struct page *page, const struct merged_findings *merged, const struct group *group)
{
    struct strbuf rendered = {0};
    render_text(&rendered, &group->logged->finding, stack_copy_frames, false);
    add_headline(page, group->logged);
    end_line(page);
    bool is_cause = group->logged->finding.culprit.call != NULL;
    const char *line = strchr(strbuf_string(&rendered), '\n');
    for (const char *end; line && (end = strchr(++line, '\n')); line = end, is_cause = false) {
        bool is_next = end[1] == '\n';
        if (is_next)
            add_occurrences(page, merged, group);
        add(page, is_next ? GREEN : is_cause ? BOLD : NULL, "%.*s", (int)(end - line), line);
        end_line(page);
    }
    strbuf_free(&rendered);
}

static void add_short_finding(struct page *page, const struct logged_finding *logged)
{
    const struct frame *frame = stack_own_frame(finding_main_site(&logged->finding)->stack);
    add_headline(page, logged);
    if (frame && frame->file)
        add(page, NULL, " at %s:%d", path_last_part(frame->file), frame->line);
    end_line(page);
}

static struct phrase count_processes(uint64_t count)
{
    return phrase_printf("%" PRIu64 " process%s", count, count == 1 ? "" : "es");
}

static void add_totals(struct page *page, const struct merged_findings *merged)
{
    add(page, NULL, "clblame: ");
    for (int severity = SEVERITY_COUNT - 1; severity >= 0; severity--) {
        uint64_t count = merged->by_severity[severity];
        add(page, count ? severity_colors[severity] : NULL, "%s",
            phrase_count(count, severity_names[severity]).string);
        add(page, NULL, "%s", severity ? ", " : "");
    }
    if (merged->suppressed)
        add(page, NULL, ", %" PRIu64 " suppressed", merged->suppressed);
    add(page, NULL, " in %s", count_processes(merged->processes).string);
    if (merged->unfinished < merged->processes)
        add(page, NULL, "; %s, %s", phrase_count(merged->calls, "call").string,
            phrase_count(merged->launches, "launch").string);
    if (merged->bounds)
        add(page, NULL, " (accesses checked in %" PRIu64 ")", merged->checked_launches);
    if (merged->unfinished)
        add(page, NULL, "; no totals from %s that did not exit normally",
            count_processes(merged->unfinished).string);
    end_line(page);
}

static void add_coverage(struct page *page, const struct coverage *coverage)
{
    struct strbuf lines = {0};
    coverage_describe(&lines, coverage);
    STRBUF_EACH (line, &lines) {
        add(page, severity_colors[SEVERITY_WARNING], "  %s", line);
        end_line(page);
    }
    strbuf_free(&lines);
}

static void add_findings(struct page *page, const struct merged_findings *merged, enum terminal_detail detail)
{
    for (const struct group *group = merged->groups; group; group = group->next) {
        if (detail == TERMINAL_FULL || group->logged->finding.severity > SEVERITY_NOTE)
            add_finding(page, merged, group);
        else if (detail == TERMINAL_SHORT_NOTES)
            add_short_finding(page, group->logged);
    }
    for (const struct notice *notice = merged->notices; notice && detail != TERMINAL_TROUBLE_ONLY;
         notice = notice->next) {
        add(page, NULL, "clblame: %s", notice->message);
        end_line(page);
    }
}

void terminal_print(FILE *out, const struct merged_findings *merged, enum terminal_detail detail,
                    const char *color)
{
    bool has_trouble = merged->by_severity[SEVERITY_ERROR] || merged->by_severity[SEVERITY_WARNING];
    bool has_gaps = merged->coverage.group_count || merged->coverage.site_count;
    if (detail == TERMINAL_TROUBLE_ONLY && !has_trouble && !has_gaps)
        return;
    struct page page = {.colored = wants_color(out, color)};
    /* On stderr the program's own last line comes just before. */
    if (out == stderr && has_trouble)
        end_line(&page);
    if (detail != TERMINAL_TOTALS_ONLY)
        add_findings(&page, merged, detail);
    add_totals(&page, merged);
    add_coverage(&page, &merged->coverage);
    fputs(strbuf_string(&page.text), out);
    strbuf_free(&page.text);
}
