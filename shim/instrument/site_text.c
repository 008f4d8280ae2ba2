#include "instrument/site_text.h"

#include "common/hash_map.h"
#include "common/heap.h"
#include "common/intern.h"
#include "instrument/call_chain.h"
#include "report/log.h"
#include "report/report.h"
#include "source/origin.h"

#include <stdlib.h>

/* The source that a string of the rewriter's reply is about. */
static const char *source_with(const struct twin *twin, const char *string)
{
    for (const struct rewritten_source *one = twin->sources; one < twin->sources + twin->source_count; one++)
        if ((uintptr_t)string - (uintptr_t)one->reply.bytes < one->reply.length)
            return strbuf_string(&one->original);
    return "";
}

static struct location locate(const struct checked_launch *checked, const struct protocol_site *site)
{
    origin_note_stack(checked->site.stack);
    origin_note_stack(checked->program_created);
    return origin_find(source_with(checked->twin, site->function), site->file, site->line, site->column);
}

static void quote_line(struct finding *finding, const char *opening, const struct protocol_site *site,
                       struct location location)
{
    strbuf_printf(&finding->details, "%s at ", opening);
    origin_add_place(&finding->details, location, site->file, site->line);
    finding_detail(finding, ": %s", site->text);
}

static void quote_macro(struct finding *finding, const struct protocol_site *site)
{
    if (*site->macro)
        finding_detail(finding, "through the macro at %s: %s", site->macro, site->macro_name);
}

void site_text_quote(struct finding *finding, const struct checked_launch *checked, const char *opening,
                     const struct protocol_site *site)
{
    quote_line(finding, opening, site, locate(checked, site));
    quote_macro(finding, site);
}

static void add_excerpt(struct finding *finding, const char *excerpt, unsigned line)
{
    enum { BEFORE, OWN, UNDERLINE, AFTER };
    for (unsigned part = BEFORE; part <= AFTER && *excerpt; part++) {
        int length = (int)strcspn(excerpt, "\n");
        if (part == UNDERLINE)
            finding_detail(finding, "%7s | %.*s", "", length, excerpt);
        else if (length || (part == BEFORE ? line > 1 : part == OWN))
            finding_detail(finding, "%7u | %.*s", line + (part == AFTER) - (part == BEFORE), length, excerpt);
        excerpt += length + (excerpt[length] != '\0');
    }
}

static struct frame frame_at(const char *function, struct location location, const char *file, int64_t line)
{
    return (struct frame){intern(function), location.file ? location.file : intern(file),
                          .line = (int)(location.file ? location.line : line)};
}

/* A frame whose call is one of several has no line. */
static struct frame add_link(struct finding *finding, const struct twin *twin, const char *callee,
                             const struct chain_link *link)
{
    struct strbuf *details = &finding->details;
    struct frame frame = {0};
    strbuf_printf(details, "in %s, %s from %s at ", callee, link->skips_others ? "reached" : "called",
                  link->choices->caller);
    for (unsigned i = 0; i < link->count && i < MOST_CHAIN_CHOICES; i++) {
        const struct protocol_call *call = &link->choices[i];
        struct location location =
            origin_find(source_with(twin, call->caller), call->file, call->line, call->column);
        strbuf_add(details, i ? " or " : "");
        origin_add_place(details, location, call->file, call->line);
        frame = frame_at(call->caller, location, call->file, call->line);
    }
    finding_detail(finding, "%s%s", link->count > MOST_CHAIN_CHOICES ? " or elsewhere" : "",
                   link->skips_others ? ", in one of several ways" : "");
    frame.line = link->count == 1 ? frame.line : 0;
    return frame;
}

/* What a finding points to lasts for ever, so equal stacks are kept once. */
static const struct frames *keep_frames(const struct frames *frames)
{
    static struct hash_map stacks;
    uint64_t key = 1;
    for (const struct frame *frame = frames->at; frame < frames->at + frames->count; frame++)
        key = hash_mix(hash_mix(hash_mix(key, (uintptr_t)frame->function), (uintptr_t)frame->file),
                       frame->line) |
              1;
    struct frames *kept = hash_map_get(&stacks, key);
    if (!kept && (kept = heap_alloc(sizeof *kept))) {
        *kept = *frames;
        hash_map_put(&stacks, key, kept);
    }
    return kept;
}

static void add_callers(struct finding *finding, const struct checked_launch *checked,
                        const struct protocol_site *site, const struct protocol_object *object,
                        struct access *access)
{
    struct frames frames = {1, {frame_at(site->function, access->location, site->file, site->line)}};
    struct call_chain *chain = heap_alloc(sizeof *chain);
    if (!chain)
        return;
    call_chain_find(chain, checked->twin, checked->site.kernel, site->function,
                    object ? object->argument : -1);
    for (unsigned i = 0; i < chain->count; i++) {
        frames.at[frames.count++] = add_link(finding, checked->twin, frames.at[i].function, &chain->at[i]);
        access->stack_has_gap |= chain->at[i].skips_others;
    }
    access->stack = keep_frames(&frames);
    heap_free(chain);
}

void site_text_show(struct finding *finding, const struct checked_launch *checked, const char *opening,
                    const struct protocol_site *site, const struct protocol_object *object,
                    struct access *access)
{
    struct strbuf in_kernel = {0};
    strbuf_printf(&in_kernel, "in kernel \"%s\"", checked->site.kernel);
    access->location = locate(checked, site);
    access->macro = *site->macro ? intern(site->macro_name) : NULL;
    quote_line(finding, opening ? opening : strbuf_string(&in_kernel), site, access->location);
    add_excerpt(finding, site->excerpt, access->location.file ? access->location.line : site->line);
    quote_macro(finding, site);
    add_callers(finding, checked, site, object, access);
    strbuf_free(&in_kernel);
}

/* In a linked program each source has the same name, so only the access's own line is known to be of this
 * one. */
static struct location locate_line(const struct finding *finding, const struct twin *twin,
                                   const struct protocol_site *site, unsigned line)
{
    bool is_own = line == site->line && strcmp(site->file, ORIGIN_SOURCE_NAME) == 0;
    bool is_shared = finding->other_access.kind && finding->other_access.line == line &&
                     finding->other_access.location.line != finding->access.location.line;
    if (twin->source_count > 1 && (!is_own || is_shared))
        return (struct location){0};
    return origin_find(source_with(twin, site->function), ORIGIN_SOURCE_NAME, line, 0);
}

/* A place starts a line or follows " at ". `text` may be a list of lines. */
static void rename_places(struct strbuf *text, const struct finding *finding, const struct twin *twin,
                          const struct protocol_site *site)
{
    static const char name[] = ORIGIN_SOURCE_NAME ":";
    struct strbuf renamed = {0};
    const char *start = strbuf_string(text), *end = start + text->length, *from = start;
    for (const char *at = start; (at = memmem(at, end - at, name, strlen(name))); at++) {
        char *after;
        unsigned line = strtoul(at + strlen(name), &after, 10);
        if (!line || !(at == start || !at[-1] || (at - start >= 4 && memcmp(at - 4, " at ", 4) == 0)))
            continue;
        strbuf_append(&renamed, from, at - from);
        origin_add_place(&renamed, locate_line(finding, twin, site, line), ORIGIN_SOURCE_NAME, line);
        from = after;
    }
    if (from == start)
        return;
    strbuf_append(&renamed, from, end - from);
    strbuf_free(text);
    *text = renamed;
}

void site_text_file(struct finding *finding, const struct checked_launch *checked,
                    const struct protocol_site *site)
{
    rename_places(&finding->message, finding, checked->twin, site);
    rename_places(&finding->details, finding, checked->twin, site);
    rename_places(&finding->next, finding, checked->twin, site);
    if (origin_search_was_cut())
        log_notice("not all files were searched for the source of kernels; name a smaller folder in "
                   "CLBLAME_SOURCE_PATH");
    finding_describe_launch(finding, checked->signature, &checked->work, checked->notes);
    report_file(finding);
}
