#include "instrument/uninitialized_findings.h"

#include "common/hash_map.h"
#include "common/intern.h"
#include "instrument/buffer_contents.h"
#include "instrument/object_text.h"
#include "instrument/site_text.h"
#include "report/report.h"

#include <inttypes.h>

/* How many copies a report follows back. */
enum { MOST_COPIES = 2 };

/* A record with its sites and object looked up. */
struct read {
    const struct clb_record *record;
    const struct protocol_site *site, *use;
    const struct protocol_object *object;
    bool is_copy;
};

static bool look_up(const struct checked_launch *checked, const struct clb_record *record, struct read *read)
{
    enum clb_kind kind = checked_launch_record_kind(record);
    if (kind != CLB_KIND_UNWRITTEN && kind != CLB_KIND_COPIED)
        return false;
    *read = (struct read){record, checked_launch_record_site(checked, record),
                          twin_site(checked->twin, record->detail[0]),
                          twin_object(checked->twin, record->object), kind == CLB_KIND_COPIED};
    return read->site && read->use && read->object && read->object->argument < checked->signature->count;
}

static const struct protocol_object *target_of(const struct checked_launch *checked, const struct read *read)
{
    return read->record->detail[1] > CLB_NULL ? twin_object(checked->twin, read->record->detail[1]) : NULL;
}

/* A copy is legal. But C does not allow even that of a scalar with no value, and in a buffer it looks like a
 * result. */
static bool is_worth_a_finding(const struct checked_launch *checked, const struct read *read)
{
    const struct protocol_object *object = read->object, *target = target_of(checked, read);
    return !read->is_copy || (target && target->space == CLB_GLOBAL && object->space == CLB_PRIVATE &&
                              !object->element_size && object->bytes == read->site->lane_bytes);
}

/* Reads of one object at one line make one finding. */
static uint64_t variant_of(const struct read *read)
{
    uint64_t hash = hash_mix(read->site->line, (uintptr_t)intern(read->site->file));
    return hash_mix(hash_mix(hash, (uintptr_t)intern(read->object->name)), read->is_copy);
}

static uint64_t extent_of(const struct checked_launch *checked, const struct protocol_object *object)
{
    return object->argument < 0 ? (uint64_t)object->bytes : checked->notes[object->argument].size;
}

static void add_place(struct strbuf *text, const struct checked_launch *checked, const struct read *read)
{
    const struct protocol_object *object = read->object;
    if (object->element_size || object->bytes != read->site->lane_bytes) {
        strbuf_printf(text, "%s at ", phrase_bytes(read->site->lane_bytes).string);
        object_text_add_position(text, object, (int64_t)read->record->offset);
        strbuf_add(text, " of ");
    }
    object_text_add(text, checked, object, NULL, extent_of(checked, object));
}

/* The transfer that covers the offset, or else ends nearest to it. */
static const struct transfer_note *nearest_transfer(const struct writers *writers, uint64_t offset)
{
    const struct transfer_note *best = NULL;
    uint64_t least = UINT64_MAX;
    for (const struct transfer_note *note = writers->transfers;
         note < writers->transfers + CONTENTS_TRANSFERS; note++) {
        uint64_t distance = offset < note->bytes.start  ? note->bytes.start - offset
                            : offset >= note->bytes.end ? offset - note->bytes.end + 1
                                                        : 0;
        if (note->site.call && distance < least) {
            least = distance;
            best = note;
        }
    }
    return best;
}

static void describe_transfer(struct finding *finding, const struct writers *writers,
                              const struct transfer_note *note, uint64_t offset)
{
    bool covers = offset >= note->bytes.start && offset < note->bytes.end;
    finding_detail_at(finding, note->site.stack, "%sbytes %" PRIu64 " to %" PRIu64 "%s were %s by %s",
                      note->has_gaps ? "only some of "
                      : covers       ? ""
                                     : "only ",
                      note->bytes.start, note->bytes.end - 1, writers->start ? " of its parent buffer" : "",
                      covers && note->is_copy ? "copied from a buffer that was not all written itself,"
                                              : "written",
                      note->site.call);
    finding_relate(finding, "written", note->site);
    if (covers && note->source_write.call) {
        finding_detail_at(finding, note->source_write.stack, "that buffer was last written by %s",
                          note->source_write.call);
        finding_relate(finding, "written", note->source_write);
    }
}

static void describe_buffer(struct finding *finding, const struct checked_launch *checked,
                            const struct read *read)
{
    int64_t index = read->object->argument;
    const struct writers *writers = index >= 0 && checked->writers ? &checked->writers[index] : NULL;
    if (!writers || !writers->created_by)
        return;
    finding_relate(finding, "created", (struct site){writers->created_by, checked->notes[index].created});
    uint64_t offset = writers->start + read->record->offset;
    const struct transfer_note *note = nearest_transfer(writers, offset);
    if (note)
        describe_transfer(finding, writers, note, offset);
    if (writers->launch.call) {
        finding_detail_at(finding, writers->launch.stack,
                          "the last kernel that could have written it was \"%s\", in launch %" PRIu64,
                          writers->launch.kernel, writers->launch.launch);
        finding_relate(finding, "written", writers->launch);
    }
    if (!note && !writers->launch.call)
        finding_detail(finding,
                       "the buffer was created without data, and no command has written it since; it "
                       "holds zeros only by chance");
    finding_next(finding,
                 note || writers->launch.call
                     ? "write all that the kernel reads, or keep the kernel to the part that is written"
                     : "clear the buffer with clEnqueueFillBuffer, upload its data, or have the kernel "
                       "write each element before it reads it");
}

/* Follows copies of unwritten values into the object that was read, back to a buffer if there is one. */
static void describe_source(struct finding *finding, const struct checked_launch *checked,
                            const struct clb_record *records, struct read read)
{
    describe_buffer(finding, checked, &read);
    for (unsigned i = 0, copies = 0; i < checked->slots && copies < MOST_COPIES; i++) {
        struct read copy;
        if (!look_up(checked, &records[i], &copy) || !copy.is_copy ||
            target_of(checked, &copy) != read.object || copy.object == read.object)
            continue;
        struct strbuf place = {0};
        add_place(&place, checked, &copy);
        finding_detail(finding, "%s:%u copied unwritten values into \"%s\", such as %s", copy.use->file,
                       (unsigned)copy.use->line, read.object->name, strbuf_string(&place));
        strbuf_free(&place);
        if (!finding->related_count)
            describe_buffer(finding, checked, &copy);
        read = copy;
        copies++;
        i = -1;
    }
}

static const char *fate_of(const struct read *read)
{
    switch (read->use->kind) {
    case SITE_INDEX:
        return "it was used in an address";
    case SITE_USE:
        return "it was tested or computed with";
    case SITE_ATOMIC:
        return "an atomic function worked on it";
    default:
        return read->is_copy ? "it was stored in a buffer" : "a value computed from it was stored";
    }
}

static void file_read(const struct checked_launch *checked, const struct clb_record *records,
                      const struct read *read, uint64_t count)
{
    const char *device = checked->twin->target.device->limits.name;
    if (report_repeat(report_key(RULE_UNINITIALIZED_READ, &checked->site, device, variant_of(read))))
        return;
    struct finding *finding =
        finding_new(RULE_UNINITIALIZED_READ, read->is_copy ? SEVERITY_WARNING : SEVERITY_ERROR,
                    CERTAINTY_PROVEN, checked->site);
    if (!finding)
        return;
    const struct protocol_site *site = read->site, *use = read->use;
    const uint64_t *item = read->record->work_item;
    finding->device = device;
    finding->variant = variant_of(read);
    finding->access = (struct access){site->kind == SITE_ATOMIC ? "atomic" : "read",
                                      intern(site->file),
                                      intern(site->text),
                                      intern(read->object->name),
                                      site->line,
                                      (int64_t)read->record->offset,
                                      site->lane_bytes,
                                      extent_of(checked, read->object),
                                      count,
                                      {item[0], item[1], item[2]}};
    finding_say(finding, "work-item (%" PRIu64 ",%" PRIu64 ",%" PRIu64 ") read ", item[0], item[1], item[2]);
    add_place(&finding->message, checked, read);
    finding_say(finding, ", which nothing had written");
    site_text_show(finding, checked, NULL, site, read->object, &finding->access);
    if (use->line == site->line && strcmp(use->file, site->file) == 0)
        finding_detail(finding, "%s on the same line", fate_of(read));
    else
        finding_detail(finding, "%s at %s:%u: %s", fate_of(read), use->file, (unsigned)use->line, use->text);
    describe_source(finding, checked, records, *read);
    if (!read->is_copy)
        finding_detail(finding, "%s of such values in launch %" PRIu64, phrase_count(count, "use").string,
                       checked->site.launch);
    site_text_file(finding, checked, site);
}

/* Folds the later records of the same finding into this one, and keeps the lowest offset. */
static uint64_t merge_later(const struct checked_launch *checked, struct clb_record *records, unsigned first,
                            struct read *read)
{
    uint64_t count = read->record->count, variant = variant_of(read);
    for (unsigned i = first + 1; i < checked->slots; i++) {
        struct read other;
        if (!look_up(checked, &records[i], &other) || !other.record->count || variant_of(&other) != variant)
            continue;
        count += other.record->count;
        records[i].count = 0;
        if (other.record->offset < read->record->offset)
            *read = other;
    }
    return count;
}

void uninitialized_findings_file(const struct checked_launch *checked, struct clb_record *records)
{
    for (unsigned i = 0; i < checked->slots; i++) {
        struct read read;
        if (look_up(checked, &records[i], &read) && read.record->count &&
            is_worth_a_finding(checked, &read)) {
            uint64_t count = merge_later(checked, records, i, &read);
            file_read(checked, records, &read, count);
        }
    }
}
