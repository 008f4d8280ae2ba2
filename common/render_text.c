#include "common/render_text.h"

#include "common/cl_names.h"
#include "common/start_folder.h"

#include <inttypes.h>

enum { WIDEST_ALIGNED_NAME = 32, LONGEST_NAME = 200 };

PRINTF_LIKE(2) static void add_line(struct strbuf *out, const char *format, ...)
{
    struct strbuf line = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vprintf(&line, format, arguments);
    va_end(arguments);
    strbuf_add_plain(out, strbuf_string(&line));
    strbuf_add(out, "\n");
    strbuf_free(&line);
}

/* A file under the folder that the program started in is shown relative to it. */
static const char *shorten(const char *file)
{
    struct strbuf folder = {0};
    start_folder_add_path(&folder, "");
    size_t skip = folder.length > 1 && strncmp(file, folder.bytes, folder.length) == 0 ? folder.length : 0;
    strbuf_free(&folder);
    return file + skip;
}

static void add_stack(struct strbuf *out, stack_resolver resolve, const struct stack *stack, unsigned most)
{
    struct frames frames;
    resolve(stack, &frames);
    unsigned count = frames.count < most ? frames.count : most;
    int width = 0;
    for (unsigned i = 0; i < count; i++) {
        int length = (int)strlen(frames.at[i].function ? frames.at[i].function : "??");
        if (length > width && length <= WIDEST_ALIGNED_NAME)
            width = length;
    }
    for (unsigned i = 0; i < count; i++) {
        const struct frame *frame = &frames.at[i];
        const char *name = frame->function ? frame->function : "??";
        if (frame->file)
            add_line(out, "    #%u %-*.*s  %s:%d", i, width, LONGEST_NAME, name, shorten(frame->file),
                     frame->line);
        else
            add_line(out, "    #%u %-*.*s  %s+0x%" PRIxPTR, i, width, LONGEST_NAME, name,
                     frame->module ? shorten(frame->module) : "", frame->offset);
    }
    if (!count)
        add_line(out, "    (no stack: clblame's store of stacks was full)");
    else if (stack->shortened)
        add_line(out, "    (outer frames not kept: clblame's store of stacks was full)");
}

static bool continues(const struct site *site, const struct site *next)
{
    return site->kernel && next->launch == site->launch + 1 && next->queue == site->queue &&
           next->kernel == site->kernel && next->stack == site->stack;
}

/* Launches in a row from one place, as a loop makes them, share a line. */
static void add_candidates(struct strbuf *out, const struct finding *finding, stack_resolver resolve,
                           bool brief)
{
    unsigned at = 0;
    for (int shown = 0; at < finding->candidate_count && shown < MOST_CANDIDATES_SHOWN; at++, shown++) {
        const struct site *site = &finding->candidates[at];
        while (at + 1 < finding->candidate_count &&
               continues(&finding->candidates[at], &finding->candidates[at + 1]))
            at++;
        uint64_t last = finding->candidates[at].launch;
        if (last != site->launch)
            add_line(out,
                     "  candidates on queue %" PRIu64 ": launches %" PRIu64 " to %" PRIu64
                     " of kernel \"%s\", by %s",
                     site->queue, site->launch, last, site->kernel, site->call);
        else if (site->kernel)
            add_line(out, "  candidate on queue %" PRIu64 ": launch %" PRIu64 " of kernel \"%s\", by %s",
                     site->queue, site->launch, site->kernel, site->call);
        else
            add_line(out, "  candidate on queue %" PRIu64 ": %s", site->queue, site->call);
        add_stack(out, resolve, site->stack, brief ? 1 : UINT32_MAX);
    }
    if (finding->candidate_total > at)
        add_line(out, "  and %s", phrase_count(finding->candidate_total - at, "more candidate").string);
}

static void add_cause(struct strbuf *out, const struct finding *finding, stack_resolver resolve, bool brief)
{
    const struct site *culprit = &finding->culprit;
    if (culprit->call) {
        const char *verb = finding->rule == RULE_RELEASED_OBJECT ? "released by" : "caused by";
        if (finding->distance)
            add_line(out, "  %s %s, %s before the error showed", verb, culprit->call,
                     phrase_count(finding->distance, "command").string);
        else
            add_line(out, "  %s %s", verb, culprit->call);
        add_stack(out, resolve, culprit->stack, brief ? 1 : UINT32_MAX);
    }
    add_candidates(out, finding, resolve, brief);
}

static void add_symptom(struct strbuf *out, const struct finding *finding, stack_resolver resolve)
{
    const struct symptom *symptom = &finding->symptom;
    const struct site *site = &symptom->site, *culprit = &finding->culprit;
    if (symptom->signal) {
        add_line(out, "  seen as %s%s%s", names_signal(symptom->signal).string, site->call ? " inside " : "",
                 site->call ? site->call : "");
    } else if (site->call && site->call == culprit->call && site->stack == culprit->stack &&
               !finding->distance) {
        add_line(out, "  the call returned %s", names_error(symptom->code).string);
        return;
    } else if (site->call) {
        add_line(out, "  seen as %s from %s%s", names_error(symptom->code).string, site->call,
                 finding->rule == RULE_UNEXPLAINED || finding->rule == RULE_RELEASED_OBJECT
                     ? ""
                     : ", which is not at fault");
    }
    if (symptom->code && !site->call)
        add_line(out, "  the call succeeded, and its command then failed with %s",
                 names_error(symptom->code).string);
    if (site->stack)
        add_stack(out, resolve, site->stack, UINT32_MAX);
}

void render_headline(struct strbuf *out, const struct finding *finding)
{
    strbuf_printf(out, "%s[%s]: ", severity_names[finding->severity], rule_table[finding->rule].id);
    strbuf_add_plain(out, strbuf_string(&finding->message));
    if (finding->rule != RULE_UNEXPLAINED)
        strbuf_printf(out, " (%s)", certainty_names[finding->certainty]);
}

void render_text(struct strbuf *out, const struct finding *finding, stack_resolver resolve, bool brief)
{
    render_headline(out, finding);
    strbuf_add(out, brief ? ", as reported above\n" : "\n");
    add_cause(out, finding, resolve, brief);
    if (!brief) {
        if (finding->phase)
            add_line(out, "  in phase \"%s\"", finding->phase);
        STRBUF_EACH (line, &finding->details)
            add_line(out, "  %s", line);
        for (const struct site *site = finding->related; site < finding->related + finding->related_count;
             site++) {
            add_line(out, "  %s%s%s", site->role, site->call ? " by " : "", site->call ? site->call : "");
            add_stack(out, resolve, site->stack, UINT32_MAX);
        }
    }
    add_symptom(out, finding, resolve);
    if (!brief)
        add_line(out, "  next: %s",
                 finding->next.length ? finding->next.bytes : rule_table[finding->rule].advice);
    strbuf_add(out, "\n");
}
