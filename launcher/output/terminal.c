#include "output/terminal.h"

#include "common/path.h"
#include "common/phrase.h"
#include "common/render_text.h"
#include "logs/intern.h"
#include "output/overview.h"

#include <inttypes.h>

static void add_headline(struct page *page, const struct logged_finding *logged)
{
    enum severity severity = logged->finding.severity;
    page_add(page, page_severity_colors[severity], "%s[%s]", severity_names[severity], logged->rule);
    page_add(page, PAGE_BOLD, ": %s", strbuf_string(&logged->finding.message));
    if (logged->certainty && logged->finding.rule != RULE_UNEXPLAINED)
        page_add(page, NULL, " (%s)", logged->certainty);
}

static void add_process(struct page *page, const struct merged_findings *merged,
                        const struct process_name *process)
{
    page_add(page, NULL, "%s[%" PRIu64 "]", process->program ? process->program : "process", process->pid);
    if (merged->many_hosts && process->host)
        page_add(page, NULL, " on %s", process->host);
}

static void add_occurrences(struct page *page, const struct merged_findings *merged,
                            const struct group *group)
{
    if (group->count == 1 && merged->processes == 1 && group->has_unranked)
        return;
    page_add(page, NULL, "  happened %s",
             group->count == 1 ? "once" : phrase_count(group->count, "time").string);
    if (!group->has_unranked) {
        struct strbuf ranks = {0};
        ranks_describe(&ranks, &group->ranks);
        page_add(page, NULL, " in %s", strbuf_string(&ranks));
        if (merged->rank_count)
            page_add(page, NULL, " of %" PRIu64, merged->rank_count);
        strbuf_free(&ranks);
    } else if (merged->processes > 1) {
        page_add(page, NULL, " in %" PRIu64 " of %" PRIu64 " processes", group->process_count,
                 merged->processes);
        for (unsigned i = 0; i < MOST_NAMED_PROCESSES && i < group->process_count; i++) {
            page_add(page, NULL, "%s", i ? ", " : ": ");
            add_process(page, merged, &group->named[i]);
        }
        if (group->process_count > MOST_NAMED_PROCESSES)
            page_add(page, NULL, " and %" PRIu64 " more", group->process_count - MOST_NAMED_PROCESSES);
    }
    page_end_line(page);
}

/* The lines are the text log's own: a headline, the cause, and so on, and last the next step. */
static void add_finding(struct page *page, const struct merged_findings *merged, const struct group *group)
{
    struct strbuf rendered = {0};
    render_text(&rendered, &group->logged->finding, stack_copy_frames, false);
    add_headline(page, group->logged);
    page_end_line(page);
    bool is_cause = group->logged->finding.culprit.call != NULL;
    const char *line = strchr(strbuf_string(&rendered), '\n');
    for (const char *end; line && (end = strchr(++line, '\n')); line = end, is_cause = false) {
        bool is_next = end[1] == '\n';
        if (is_next) {
            add_occurrences(page, merged, group);
            overview_add_followers(page, group);
        }
        page_add(page, is_next ? PAGE_GREEN : is_cause ? PAGE_BOLD : NULL, "%.*s", (int)(end - line), line);
        page_end_line(page);
    }
    strbuf_free(&rendered);
}

static void add_short_finding(struct page *page, const struct logged_finding *logged)
{
    const struct frame *frame = stack_own_frame(finding_main_site(&logged->finding)->stack);
    add_headline(page, logged);
    if (frame && frame->file)
        page_add(page, NULL, " at %s:%d", path_last_part(frame->file), frame->line);
    page_end_line(page);
}

static struct phrase count_processes(uint64_t count)
{
    return phrase_printf("%" PRIu64 " process%s", count, count == 1 ? "" : "es");
}

static void add_totals(struct page *page, const struct merged_findings *merged)
{
    page_add(page, NULL, "clblame: ");
    for (int severity = SEVERITY_COUNT - 1; severity >= 0; severity--) {
        uint64_t count = merged->by_severity[severity];
        page_add(page, count ? page_severity_colors[severity] : NULL, "%s",
                 phrase_count(count, severity_names[severity]).string);
        page_add(page, NULL, "%s", severity ? ", " : "");
    }
    if (merged->suppressed)
        page_add(page, NULL, ", %" PRIu64 " suppressed", merged->suppressed);
    page_add(page, NULL, " in %s", count_processes(merged->processes).string);
    if (merged->unfinished < merged->processes)
        page_add(page, NULL, "; %s, %s", phrase_count(merged->calls, "call").string,
                 phrase_count(merged->launches, "launch").string);
    if (merged->bounds)
        page_add(page, NULL, " (accesses checked in %" PRIu64 ")", merged->checked_launches);
    if (merged->unfinished)
        page_add(page, NULL, "; no totals from %s that did not exit normally",
                 count_processes(merged->unfinished).string);
    page_end_line(page);
}

static void add_dropped(struct page *page, uint64_t count)
{
    if (!count)
        return;
    page_add(page, page_severity_colors[SEVERITY_WARNING],
             "  %s counted, but neither merged nor shown: there are too many that differ; report fewer logs "
             "at a time",
             phrase_count(count, "record").string);
    page_end_line(page);
}

static void add_coverage(struct page *page, const struct coverage *coverage)
{
    struct strbuf lines = {0};
    coverage_describe(&lines, coverage);
    STRBUF_EACH (line, &lines) {
        page_add(page, page_severity_colors[SEVERITY_WARNING], "  %s", line);
        page_end_line(page);
    }
    strbuf_free(&lines);
}

static void add_findings(struct page *page, const struct merged_findings *merged, enum terminal_detail detail)
{
    for (const struct group *group = merged->groups; group; group = group->next) {
        if (group->is_follower)
            continue;
        if (detail == TERMINAL_FULL || group->logged->finding.severity > SEVERITY_NOTE)
            add_finding(page, merged, group);
        else if (detail == TERMINAL_SHORT_NOTES)
            add_short_finding(page, group->logged);
    }
}

static void add_notices(struct page *page, const struct merged_findings *merged, enum terminal_detail detail)
{
    for (const struct notice *notice = merged->notices; notice; notice = notice->next) {
        if (detail == TERMINAL_TROUBLE_ONLY && !notice->is_about_options)
            continue;
        page_add(page, NULL, "clblame: %s", notice->message);
        page_end_line(page);
    }
}

void terminal_print(FILE *out, const struct merged_findings *merged, enum terminal_detail detail,
                    const char *color)
{
    bool has_trouble = merged->by_severity[SEVERITY_ERROR] || merged->by_severity[SEVERITY_WARNING];
    bool has_gaps = merged->coverage.group_count || merged->coverage.site_count;
    struct page page = page_open(out, color);
    /* On stderr the program's own last line comes just before. */
    if (out == stderr && has_trouble)
        page_end_line(&page);
    if (detail != TERMINAL_TOTALS_ONLY) {
        add_findings(&page, merged, detail);
        add_notices(&page, merged, detail);
    }
    if (has_trouble)
        overview_add_table(&page, merged, detail == TERMINAL_TROUBLE_ONLY ? SEVERITY_WARNING : SEVERITY_NOTE);
    if (detail != TERMINAL_TROUBLE_ONLY || has_trouble || has_gaps) {
        add_totals(&page, merged);
        add_dropped(&page, merged->dropped);
        add_coverage(&page, &merged->coverage);
    }
    page_flush(&page);
}
