#include "instrument/fault_text.h"

#include "instrument/object_text.h"
#include "model/creation_place.h"
#include "stack/symbols.h"

#include <inttypes.h>

static void add_object(struct strbuf *text, const struct checked_launch *checked, const struct fault *fault)
{
    const struct protocol_object *object = &fault->object;
    if (object->is_target)
        strbuf_printf(text, "the object (%s) that a pointer in \"%s\" (declared at %s:%u) was made from",
                      phrase_bytes(fault->record.extent).string, object->name, object->file,
                      (unsigned)object->line);
    else
        object_text_add(text, checked, object, fault->allocation, fault->record.extent);
}

static void add_relation(struct strbuf *text, const struct fault *fault)
{
    const struct clb_record *record = &fault->record;
    if (fault->kind == CLB_KIND_MISALIGNED)
        strbuf_printf(text, "%s past a multiple of %u, inside", phrase_bytes(record->misalignment).string,
                      (unsigned)fault->site.alignment);
    else if ((int64_t)record->offset < 0)
        strbuf_printf(text, "%s before the start of", phrase_bytes(-record->offset).string);
    else if (record->offset >= record->extent)
        strbuf_printf(text, "%s past the end of", phrase_bytes(record->offset - record->extent).string);
    else
        strbuf_printf(text, "reaching %s past the end of",
                      phrase_bytes(record->bytes - (record->extent - record->offset)).string);
}

static void describe_bad_address(struct strbuf *text, const struct checked_launch *checked,
                                 const struct fault *fault)
{
    if (fault->is_null) {
        strbuf_add(text, " from a pointer that is NULL or was never set");
    } else if (fault->object.argument >= 0 && fault->record.extent == 0) {
        strbuf_printf(text, ", but argument %d \"%s\" is NULL", (int)fault->object.argument,
                      fault->object.name);
    } else {
        strbuf_add(text, ", ");
        add_relation(text, fault);
        strbuf_add(text, " ");
        add_object(text, checked, fault);
    }
}

static void describe_denial(struct finding *finding, const struct checked_launch *checked,
                            const struct fault *fault)
{
    const struct argument_traits *traits = &checked->traits[fault->object.argument];
    const struct argument_note *note = &checked->notes[fault->object.argument];
    struct phrase label = object_label(note->kind, note->number, note->name);
    unsigned by_flags = traits->from_flags & fault_denials(fault);
    finding_say(finding, ", but argument %d \"%s\" is %s, ", (int)fault->object.argument, fault->object.name,
                label.string);
    if (by_flags) {
        finding_say(finding, "created with %s at ",
                    by_flags & CLB_NO_WRITE ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
        creation_place_add(&finding->message, note->created, checked->site.stack);
        finding_relate(finding, "created", (struct site){traits->created_by, note->created});
        finding_next(finding,
                     "create %s with CL_MEM_READ_WRITE; the flags say what kernels may do, not the host",
                     label.string);
        return;
    }
    finding_say(finding, "still mapped by %s at ", traits->mapped_by);
    symbols_add_place(&finding->message, traits->mapped_at);
    finding_relate(finding, "mapped", (struct site){traits->mapped_by, traits->mapped_at});
    if (finding->severity != SEVERITY_ERROR)
        finding_say(finding, "; only a part is mapped, but OpenCL forbids a write to the rest too");
    finding_next(finding, "call clEnqueueUnmapMemObject before the launch");
}

static void describe_alignment(struct finding *finding, const struct checked_launch *checked,
                               const struct fault *fault)
{
    unsigned needed = fault->site.alignment;
    finding_say(finding, ", which needs an alignment of %u, but only %u is declared for ", needed,
                (unsigned)fault->object.alignment);
    add_object(&finding->message, checked, fault);
    if (fault->object.argument >= 0)
        finding_next(finding, "declare \"%s\" as a pointer to the widest type that it is cast to",
                     fault->object.name);
    else
        finding_next(finding,
                     "declare \"%s\" with __attribute__((aligned(%u))), or with the type that it is cast to",
                     fault->object.name, needed);
    finding_say(finding, "; whether that fails depends on where the driver puts it");
}

static void describe_stray(struct finding *finding, const struct checked_launch *checked,
                           const struct fault *fault)
{
    struct protocol_row row = {.text = ""};
    twin_row(checked->twin, (fault->record.key & CLB_SITE_MASK) - 1, (uint32_t)fault->record.detail[0] - 1,
             &row);
    finding_say(finding, ": index %" PRId32 " leaves the %s %s, of %s, but stays inside ",
                (int32_t)(fault->record.detail[0] >> 32), row.is_field ? "field" : "row", row.text,
                phrase_count(row.count, "element").string);
    add_object(&finding->message, checked, fault);
    finding_next(finding,
                 "check the index against the length of the %s; to go through the whole object on purpose, "
                 "use a pointer to its first element",
                 row.is_field ? "field" : "row");
}

/* A size of 0 is a dimension that the image lacks. The layers of an array are its last. */
static void describe_pixel(struct finding *finding, const struct checked_launch *checked,
                           const struct fault *fault)
{
    const uint32_t sizes[] = {fault->record.extent >> 32, (uint32_t)fault->record.extent,
                              (uint32_t)fault->record.detail[1]};
    const struct argument_note *note =
        fault->object.argument >= 0 ? &checked->notes[fault->object.argument] : NULL;
    int32_t pixel[COUNT_OF(sizes)];
    fault_pixel(fault, pixel);
    for (size_t i = 0; i < COUNT_OF(sizes) && (!i || sizes[i]); i++)
        finding_say(finding, "%s%" PRId32, i ? "," : "pixel (", pixel[i]);
    finding_say(finding, ")");
    if (fault->kind != CLB_KIND_OUTSIDE_IMAGE)
        return;
    finding_say(finding, ", outside argument %d \"%s\"", (int)fault->object.argument, fault->object.name);
    for (size_t i = 0; i < COUNT_OF(sizes) && (!i || sizes[i]); i++)
        finding_say(finding, "%s%" PRIu32, i ? " x " : " (an image of ", sizes[i]);
    finding_say(finding, " pixels");
    if (note && note->passed == PASSED_OBJECT) {
        finding_say(finding, ", created at ");
        creation_place_add(&finding->message, note->created, checked->site.stack);
    }
    finding_say(finding, ")");
    finding_next(finding, "check the coordinates against the size of this image%s",
                 fault->site.kind == SITE_READ ? ", or read through a sampler with CLK_ADDRESS_CLAMP_TO_EDGE"
                                               : "");
}

void fault_text_add(struct finding *finding, const struct checked_launch *checked, const struct fault *fault)
{
    const struct clb_record *record = &fault->record;
    int64_t use = fault->site.kind;
    finding_say(finding, "work-item (%" PRIu64 ",%" PRIu64 ",%" PRIu64 ") %s ", record->work_item[0],
                record->work_item[1], record->work_item[2],
                use == SITE_READ    ? "read"
                : use == SITE_WRITE ? "wrote"
                                    : "made an atomic access to");
    if (fault->is_pixel) {
        describe_pixel(finding, checked, fault);
    } else {
        finding_say(finding, "%s at ", phrase_bytes(record->bytes).string);
        object_text_add_position(&finding->message, &fault->object, (int64_t)record->offset);
    }
    if (fault->kind == CLB_KIND_DENIED)
        describe_denial(finding, checked, fault);
    else if (fault->kind == CLB_KIND_UNDER_ALIGNED)
        describe_alignment(finding, checked, fault);
    else if (fault->kind == CLB_KIND_STRAY)
        describe_stray(finding, checked, fault);
    else if (!fault->is_pixel)
        describe_bad_address(&finding->message, checked, fault);
}
