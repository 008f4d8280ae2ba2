#include "report/finding.h"

#include "base/process.h"
#include "common/heap.h"
#include "common/options.h"
#include "stack/symbols.h"

#include <inttypes.h>

enum { MOST_ARGUMENTS_SHOWN = 64 };

struct finding *finding_new(enum rule rule, enum severity severity, enum certainty certainty,
                            struct site culprit)
{
    struct finding *finding = heap_alloc(sizeof *finding);
    if (finding) {
        finding->rule = rule;
        finding->severity = severity;
        finding->certainty = certainty;
        finding->culprit = culprit;
    }
    return finding;
}

static struct strbuf copy_text(const struct strbuf *text)
{
    struct strbuf copy = {0};
    strbuf_append(&copy, strbuf_string(text), text->length);
    return copy;
}

struct finding *finding_copy(const struct finding *finding)
{
    struct finding *copy = finding ? heap_alloc(sizeof *copy) : NULL;
    if (copy) {
        *copy = *finding;
        copy->message = copy_text(&finding->message);
        copy->details = copy_text(&finding->details);
        copy->next = copy_text(&finding->next);
    }
    return copy;
}

void finding_free(struct finding *finding)
{
    if (!finding)
        return;
    strbuf_free(&finding->message);
    strbuf_free(&finding->details);
    strbuf_free(&finding->next);
    heap_free(finding->candidates);
    heap_free(finding);
}

#define ADD_FORMATTED(field)                            \
    if (!finding)                                       \
        return;                                         \
    va_list arguments;                                  \
    va_start(arguments, format);                        \
    strbuf_vprintf(&finding->field, format, arguments); \
    va_end(arguments)

void finding_say(struct finding *finding, const char *format, ...)
{
    ADD_FORMATTED(message);
}

void finding_next(struct finding *finding, const char *format, ...)
{
    ADD_FORMATTED(next);
}

void finding_detail(struct finding *finding, const char *format, ...)
{
    ADD_FORMATTED(details);
    strbuf_append(&finding->details, "", 1);
}

void finding_detail_at(struct finding *finding, const struct stack *stack, const char *format, ...)
{
    ADD_FORMATTED(details);
    strbuf_add(&finding->details, " at ");
    symbols_add_place(&finding->details, stack);
    strbuf_append(&finding->details, "", 1);
}

void finding_relate(struct finding *finding, const char *role, struct site site)
{
    site.role = role;
    if (finding && finding->related_count < MOST_RELATED)
        finding->related[finding->related_count++] = site;
}

void finding_describe_launch(struct finding *finding, const struct signature *signature,
                             const struct work *work, const struct argument_note *notes)
{
    if (!finding)
        return;
    struct strbuf *details = &finding->details;
    launch_add_work(details, work);
    strbuf_append(details, "", 1);

    unsigned count = !notes                                    ? 0
                     : signature->count < MOST_ARGUMENTS_SHOWN ? signature->count
                                                               : MOST_ARGUMENTS_SHOWN;
    int width = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (unsigned i = 0; i < count; i++) {
            struct strbuf declaration = {0};
            signature_add_declaration(&declaration, &signature->at[i]);
            if ((int)declaration.length > width && declaration.length < 48)
                width = (int)declaration.length;
            if (pass == 1) {
                strbuf_printf(details, "%3u %-*s  ", i, width, strbuf_string(&declaration));
                launch_add_note(details, &signature->at[i], &notes[i], finding->culprit.stack);
                strbuf_append(details, "", 1);
            }
            strbuf_free(&declaration);
        }
    }
    if (count && !signature->at[0].type)
        finding_detail(
            finding,
            "  (the driver has no names, as for a cached binary: PYOPENCL_NO_CACHE=1 turns off pyopencl's)");
    if (count < signature->count)
        finding_detail(finding, "  %s not shown", phrase_count(signature->count - count, "argument").string);
}

bool finding_add_short_upload(struct finding *finding, struct phrase label, const struct argument_note *note)
{
    if (!note->has_short_upload || !note->upload)
        return false;
    finding_detail_at(finding, note->upload,
                      "lead: only the first %s of %s were written, of %s, by its last upload",
                      phrase_bytes(note->written).string, label.string, phrase_bytes(note->size).string);
    finding_relate(finding, "uploaded", (struct site){.call = "clEnqueueWriteBuffer", .stack = note->upload});
    return true;
}

void finding_offer_capture(struct finding *finding)
{
    if (!finding || !finding->culprit.launch || options.capture)
        return;
    if (!finding->next.length)
        strbuf_add(&finding->next, rule_table[finding->rule].advice);
    finding_next(finding,
                 "; for a standalone replay: clblame --capture=launch-%" PRIu64 " --launch=%" PRIu64 " --",
                 finding->culprit.launch, finding->culprit.launch);
    process_add_command(&finding->next);
}

struct site finding_launch_site(const struct launch *launch)
{
    return (struct site){.call = launch->call,
                         .stack = stack_here(launch->here),
                         .kernel = launch->kernel->signature->name,
                         .launch = launch->number,
                         .queue = launch->queue->object.number};
}
