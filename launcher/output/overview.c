#include "output/overview.h"

#include "common/path.h"
#include "common/phrase.h"
#include "logs/intern.h"

enum { MOST_FOLLOWERS = 20, MOST_ROWS = 40, WIDEST_ALIGNED = 40 };

static void add_call_place(struct strbuf *out, const struct frame *frame)
{
    if (frame && frame->file)
        strbuf_printf(out, "%s:%d", path_last_part(frame->file), frame->line);
    else
        strbuf_add(out, frame && frame->module ? path_last_part(frame->module) : "an unknown place");
}

/* The kernel's line if there is one, else the call's. */
static void add_place(struct strbuf *out, const struct finding *finding)
{
    struct location location = finding_place(finding);
    if (location.file)
        strbuf_printf(out, "%s:%u", path_last_part(location.file), location.line);
    else
        add_call_place(out, stack_own_frame(finding_main_site(finding)->stack));
}

/* The innermost frame of the program's own in which one stack differs from the other. */
static const struct frame *first_difference(const struct stack *stack, const struct stack *other)
{
    const struct frames *frames = stack_frames(stack), *others = stack_frames(other);
    for (unsigned i = 0; i < frames->count; i++)
        if (frame_is_own(&frames->at[i]) && (i >= others->count || frames->at[i].file != others->at[i].file ||
                                             frames->at[i].line != others->at[i].line))
            return &frames->at[i];
    return stack_own_frame(stack);
}

static void add_follower(struct page *page, const struct finding *finding, const struct finding *leader)
{
    const struct access *access = &finding->access;
    struct strbuf words = {0};
    strbuf_printf(&words, "%s%s%s at ", access->kind, access->argument ? " of " : "",
                  access->argument ? access->argument : "");
    add_place(&words, finding);
    if (finding->culprit.kernel && finding->culprit.kernel != leader->culprit.kernel)
        strbuf_printf(&words, ", in kernel \"%s\"", finding->culprit.kernel);
    if (finding->culprit.stack != leader->culprit.stack) {
        strbuf_add(&words, ", launched from ");
        add_call_place(&words, first_difference(finding->culprit.stack, leader->culprit.stack));
    }
    if (access->source && access->source != leader->access.source)
        strbuf_printf(&words, ": %s", access->source);
    page_add(page, NULL, "  also %s%s%s",
             finding->severity != leader->severity ? severity_names[finding->severity] : "",
             finding->severity != leader->severity ? ": " : "", strbuf_string(&words));
    page_end_line(page);
    strbuf_free(&words);
}

void overview_add_followers(struct page *page, const struct group *leader)
{
    unsigned shown = 0;
    for (const struct group *group = leader->followers; group && shown < MOST_FOLLOWERS;
         group = group->followers) {
        add_follower(page, &group->logged->finding, &leader->logged->finding);
        shown++;
    }
    if (leader->follower_count > shown) {
        page_add(page, NULL, "  and %s, which the logs have",
                 phrase_count(leader->follower_count - shown, "more such finding").string);
        page_end_line(page);
    }
}

static bool has_row(const struct group *group, enum severity least)
{
    return !group->is_follower && group->logged->finding.severity >= least;
}

static int widen(int width, size_t length)
{
    return length <= WIDEST_ALIGNED && (int)length > width ? (int)length : width;
}

static void add_row(struct page *page, const struct group *group, int rule_width, int place_width)
{
    const struct finding *finding = &group->logged->finding;
    const struct site *site = finding_main_site(finding);
    struct strbuf place = {0};
    add_place(&place, finding);
    page_add(page, page_severity_colors[finding->severity], "  %-7s", severity_names[finding->severity]);
    page_add(page, NULL, "  %-*s  %-*s  ", rule_width, group->logged->rule, place_width,
             strbuf_string(&place));
    if (site->kernel)
        page_add(page, NULL, "kernel \"%s\"", site->kernel);
    else
        page_add(page, NULL, "%s", site->call ? site->call : "");
    if (group->follower_count)
        page_add(page, NULL, ", and %s", phrase_count(group->follower_count, "like finding").string);
    page_end_line(page);
    strbuf_free(&place);
}

void overview_add_table(struct page *page, const struct merged_findings *merged, enum severity least)
{
    int rule_width = 0, place_width = 0;
    uint64_t rows = 0, shown = 0;
    for (const struct group *group = merged->groups; group; group = group->next) {
        if (!has_row(group, least) || ++rows > MOST_ROWS)
            continue;
        struct strbuf place = {0};
        add_place(&place, &group->logged->finding);
        rule_width = widen(rule_width, strlen(group->logged->rule));
        place_width = widen(place_width, place.length);
        strbuf_free(&place);
    }
    for (const struct group *group = merged->groups; group && shown < MOST_ROWS; group = group->next) {
        if (has_row(group, least)) {
            add_row(page, group, rule_width, place_width);
            shown++;
        }
    }
    if (rows > shown) {
        page_add(page, NULL, "  and %s above", phrase_count(rows - shown, "more report").string);
        page_end_line(page);
    }
}
