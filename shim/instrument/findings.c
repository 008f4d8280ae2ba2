#include "instrument/findings.h"

#include "common/hash_map.h"
#include "common/intern.h"
#include "instrument/overrun_cause.h"
#include "instrument/shadow_launch.h"
#include "report/log.h"
#include "report/report.h"
#include "report/unchecked.h"
#include "stack/symbols.h"

#include <inttypes.h>

/* A record with its site and object looked up. An access that both reads and writes counts as a write. */
struct fault {
    struct clb_record record;
    struct protocol_site site;
    struct protocol_object object;           /* its name is NULL unless it is an argument or variable */
    const struct svm_allocation *allocation; /* or NULL */
    bool misaligned, nearest, is_null;
};

static bool look_up(const struct checked_launch *checked, const struct clb_record *record,
                    struct fault *fault)
{
    uint32_t object = record->object & ~CLB_NEAREST;
    unsigned space = object >> CLB_SPACE_SHIFT, index = object & ((1u << CLB_SPACE_SHIFT) - 1);
    *fault = (struct fault){.record = *record,
                            .object.argument = -1,
                            .misaligned = checked_launch_record_kind(record) == CLB_KIND_MISALIGNED,
                            .nearest = record->object & CLB_NEAREST,
                            .is_null = object == CLB_NULL};
    const struct protocol_site *its_site = checked_launch_record_site(checked, record);
    if (!its_site || checked_launch_record_kind(record) > CLB_KIND_MISALIGNED)
        return false;
    fault->site = *its_site;
    fault->site.file = intern(its_site->file);
    if (fault->site.kind == SITE_READ_WRITE)
        fault->site.kind = SITE_WRITE;
    if (space == CLB_SVM) {
        fault->allocation = index < checked->allocation_count ? &checked->allocations[index] : NULL;
        return fault->allocation != NULL;
    }
    const struct protocol_object *its_object = fault->is_null ? NULL : twin_object(checked->twin, object);
    if (its_object) {
        fault->object = *its_object;
        fault->object.name = intern(its_object->name);
    }
    return fault->is_null || (its_object && its_object->argument < checked->signature->count);
}

/* Faults of one kind on one object at one line make one finding. The strings are interned. */
static uint64_t variant_of(const struct fault *fault)
{
    uint64_t hash = hash_mix(hash_mix(fault->site.line, (uintptr_t)fault->site.file), fault->site.kind);
    return hash_mix(hash_mix(hash, (uintptr_t)fault->object.name), fault->misaligned);
}

static void add_position(struct strbuf *text, const struct fault *fault)
{
    int64_t offset = (int64_t)fault->record.offset, size = (int64_t)fault->object.element_size;
    if (!size) {
        strbuf_printf(text, "offset %" PRId64, offset);
        return;
    }
    int64_t rest = (offset % size + size) % size;
    strbuf_printf(text, "%s[%" PRId64 "]", fault->object.name, offset / size - (offset % size < 0));
    if (rest)
        strbuf_printf(text, " + %s", phrase_bytes(rest).string);
}

static void add_relation(struct strbuf *text, const struct fault *fault)
{
    const struct clb_record *record = &fault->record;
    if (fault->misaligned)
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

static void add_object(struct strbuf *text, const struct checked_launch *checked, const struct fault *fault)
{
    const struct protocol_object *object = &fault->object;
    const struct argument_note *note = object->argument >= 0 ? &checked->notes[object->argument] : NULL;
    const struct stack *created = note && note->passed == PASSED_OBJECT ? note->created : NULL;
    if (fault->allocation) {
        strbuf_add(text,
                   object_label(KIND_ALLOCATION, fault->allocation->number, fault->allocation->name).string);
        created = fault->allocation->created;
    } else if (note) {
        strbuf_printf(text, "argument %d \"%s\"", (int)object->argument, object->name);
    } else {
        strbuf_printf(text, "%s %s \"%s\"", protocol_space_name(object->space),
                      object->element_size ? "array" : "variable", object->name);
    }
    strbuf_printf(text, " (%" PRIu64 " bytes", (uint64_t)fault->record.extent);
    if (object->element_size)
        strbuf_printf(text, ", %s",
                      phrase_count(fault->record.extent / object->element_size, "element").string);
    if (created) {
        strbuf_add(text, ", created at ");
        symbols_add_place(text, created);
    } else if (!note && !fault->allocation) {
        strbuf_printf(text, ", declared at %s:%u", object->file, (unsigned)object->line);
    }
    strbuf_add(text, ")");
}

static void add_message(struct strbuf *text, const struct checked_launch *checked, const struct fault *fault)
{
    const struct clb_record *record = &fault->record;
    int64_t kind = fault->site.kind;
    strbuf_printf(text, "work-item (%" PRIu64 ",%" PRIu64 ",%" PRIu64 ") %s %s at ", record->work_item[0],
                  record->work_item[1], record->work_item[2],
                  kind == SITE_READ    ? "read"
                  : kind == SITE_WRITE ? "wrote"
                                       : "made an atomic access to",
                  phrase_bytes(record->bytes).string);
    add_position(text, fault);
    if (fault->is_null) {
        strbuf_add(text, " from a pointer that is NULL or was never set");
    } else if (fault->object.argument >= 0 && record->extent == 0) {
        strbuf_printf(text, ", but argument %d \"%s\" is NULL", (int)fault->object.argument,
                      fault->object.name);
    } else {
        strbuf_add(text, ", ");
        add_relation(text, fault);
        strbuf_add(text, " ");
        add_object(text, checked, fault);
    }
}

static void file_fault(const struct checked_launch *checked, const struct fault *fault, uint64_t count)
{
    enum rule rule = fault->misaligned ? RULE_MISALIGNED : RULE_OUT_OF_BOUNDS;
    const char *device = checked->twin->target.device->limits.name;
    if (report_repeat(report_key(rule, &checked->site, device, variant_of(fault))))
        return;
    struct finding *finding = finding_new(rule, SEVERITY_ERROR, CERTAINTY_PROVEN, checked->site);
    if (!finding)
        return;
    const struct clb_record *record = &fault->record;
    const struct protocol_site *site = &fault->site;
    finding->device = device;
    finding->variant = variant_of(fault);
    finding->access = (struct access){protocol_kind_name(site->kind),
                                      site->file,
                                      intern(site->text),
                                      fault->object.name,
                                      site->line,
                                      (int64_t)record->offset,
                                      record->bytes,
                                      record->extent,
                                      count,
                                      {record->work_item[0], record->work_item[1], record->work_item[2]}};
    add_message(&finding->message, checked, fault);
    finding_detail(finding, "in kernel \"%s\" at %s:%u: %s", checked->site.kernel, site->file,
                   (unsigned)site->line, site->text);
    if (*site->macro)
        finding_detail(finding, "through the macro at %s", site->macro);
    if (!fault->misaligned && record->extent)
        overrun_cause_add(finding, checked, &(struct overrun_site){site, &fault->object, record, count});
    if (fault->nearest && !fault->misaligned && !fault->is_null)
        finding_detail(finding, "the pointer was kept in memory or made from an integer, so the object named "
                                "is the nearest that it could be from");
    finding_detail(finding, "%" PRIu64 " such access%s at this line in launch %" PRIu64 ", %s skipped", count,
                   count == 1 ? "" : "es", checked->site.launch, count == 1 ? "which was" : "all");
    finding_describe_launch(finding, checked->signature, &checked->work, checked->notes);
    report_file(finding);
}

/* Folds the later records of the same finding into this one, and keeps the access that is nearest the object.
 */
static uint64_t merge_later(const struct checked_launch *checked, struct clb_record *records, unsigned first,
                            struct fault *fault)
{
    uint64_t count = fault->record.count;
    for (unsigned i = first + 1; i < checked->slots; i++) {
        struct fault other;
        if (!look_up(checked, &records[i], &other) || variant_of(&other) != variant_of(fault))
            continue;
        count += other.record.count;
        records[i].key = 0;
        if (other.record.offset < fault->record.offset)
            *fault = other;
    }
    return count;
}

void findings_file_all(const struct checked_launch *checked, struct clb_results *results)
{
    struct clb_record *records = (struct clb_record *)(results + 1);
    for (unsigned i = 0; i < checked->slots; i++) {
        struct fault fault;
        if (look_up(checked, &records[i], &fault)) {
            uint64_t count = merge_later(checked, records, i, &fault);
            file_fault(checked, &fault, count);
        }
    }
    shadow_launch_file_records(checked, records);
    if (results->lost)
        log_notice("kernel \"%s\" has bad accesses in more than %u places; mend those shown to see the rest",
                   checked->site.kernel, checked->slots);
    const struct protocol_site *site =
        results->unjudged ? twin_site(checked->twin, results->unjudged - 1) : NULL;
    if (site)
        unchecked_note_site(
            false, "%s:%u: an access in kernel \"%s\" through a pointer that leads to no known object",
            site->file, (unsigned)site->line, checked->site.kernel);
}
