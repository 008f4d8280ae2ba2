#include "instrument/race_findings.h"

#include "common/hash_map.h"
#include "common/intern.h"
#include "instrument/race_records.h"
#include "instrument/site_text.h"
#include "report/report.h"
#include "report/unchecked.h"

#include <inttypes.h>
#include <stdlib.h>

struct side {
    const struct protocol_site *site;
    enum clb_action action;
    const struct protocol_object *object; /* or NULL */
    struct access access;
};

/* A record with its sites and object looked up. The first side is the one that writes, or the later line. */
struct race {
    const struct clb_record *record;
    struct side sides[2];
    enum severity severity;
    uint64_t variant;
};

/* In a program with more sites than tags, the one nearest to the record's own is taken. */
static const struct protocol_site *site_with_tag(const struct twin *twin, unsigned tag, uint32_t near,
                                                 bool is_barrier)
{
    const struct protocol_site *best = NULL;
    long long least = 0;
    for (unsigned unit = 0; unit < twin->source_count; unit++) {
        const struct rewritten_source *source = &twin->sources[unit];
        for (unsigned i = (tag - CLB_RACE_TAG(unit, 0)) & CLB_TAG_MASK; i < source->site_count;
             i += CLB_TAG_MASK + 1) {
            const struct protocol_site *site = &source->sites[i];
            long long distance = llabs((long long)(unit << CLB_UNIT_SHIFT | i) - near);
            bool fits = is_barrier ? site->kind == SITE_BARRIER : site->space && site->space != CLB_PRIVATE;
            if (fits && (!best || distance < least)) {
                best = site;
                least = distance;
            }
        }
    }
    return best;
}

static bool is_copy(const struct side *side)
{
    return side->action == CLB_COPY_FROM || side->action == CLB_COPY_TO;
}

static struct side side_of(const struct checked_launch *checked, const struct clb_record *record,
                           const struct protocol_site *site, enum clb_action action)
{
    const char *kind = site->kind == SITE_ATOMIC ? "atomic" : action >= CLB_UPDATE ? "write" : "read";
    struct side side = {site, action,
                        record->object > CLB_NULL ? twin_object(checked->twin, record->object) : NULL,
                        race_records_access(kind, site, record)};
    side.access.argument = side.object ? intern(side.object->name) : NULL;
    side.access.offset = (int64_t)record->offset;
    side.access.bytes = record->bytes;
    side.access.extent = record->extent;
    return side;
}

/* A cell does not say through which argument its access came. That is taken to be the record's own, unless
 * the kernel never uses that one in such a way. A kernel's pointer arguments are numbered in a row. */
static void find_argument(const struct checked_launch *checked, const struct clb_record *record,
                          struct side *side)
{
    const struct shared_argument *shared = checked->shared;
    const struct protocol_object *own = side->object;
    unsigned count = checked->signature->count, use = side->site->kind == SITE_ATOMIC ? CLB_MAY_USE_ATOMICS
                                                      : side->action >= CLB_UPDATE    ? CLB_MAY_WRITE
                                                                                      : CLB_MAY_READ;
    if (!shared || !own || own->argument < 0 || own->argument >= count || shared[own->argument].uses & use)
        return;
    const char *parameters = twin_find_kernel(checked->twin, checked->signature->name)->parameters;
    uint32_t id = record->object;
    for (unsigned i = 0; i < own->argument; i++)
        id -= parameters[i] != 'v';
    for (unsigned i = 0; i < count; id += parameters[i++] != 'v') {
        uint64_t offset = shared[own->argument].start + record->offset - shared[i].start;
        const struct protocol_object *object = twin_object(checked->twin, id);
        if (object && shared[i].group == shared[own->argument].group && shared[i].uses & use &&
            offset < shared[i].size) {
            side->object = object;
            side->access.argument = intern(object->name);
            side->access.offset = (int64_t)offset;
            side->access.extent = shared[i].size;
            return;
        }
    }
}

static unsigned rank_of(const struct side *side)
{
    return side->action >= CLB_UPDATE ? 2 : side->action == CLB_ATOMIC;
}

/* Volatile is how OpenCL C 1.2 asks for an atomic load, and works as one on most devices. */
static enum severity severity_of(const struct race *race)
{
    const struct side *first = &race->sides[0], *second = &race->sides[1];
    if (checked_launch_record_kind(race->record) == CLB_KIND_SAME_VALUE)
        return SEVERITY_NOTE;
    bool polls = first->action == CLB_ATOMIC && second->action == CLB_LOAD;
    bool is_guarded = race->record->misalignment & CLB_AFTER_ATOMIC && first->site->is_volatile &&
                      first->site->kind != SITE_ATOMIC && second->site->kind != SITE_ATOMIC;
    return second->site->is_volatile && (polls || is_guarded) ? SEVERITY_WARNING : SEVERITY_ERROR;
}

static bool look_up(const struct checked_launch *checked, const struct clb_record *record, struct race *race)
{
    enum clb_kind kind = checked_launch_record_kind(record);
    if (kind != CLB_KIND_RACE && kind != CLB_KIND_SAME_VALUE)
        return false;
    uint64_t cell = record->detail[0];
    const struct protocol_site *own = checked_launch_record_site(checked, record),
                               *other = site_with_tag(checked->twin, cell >> CLB_TAG_SHIFT & CLB_TAG_MASK,
                                                      record->key & CLB_SITE_MASK, false);
    if (!own || !other)
        return false;
    *race = (struct race){record};
    struct side mine = side_of(checked, record, own, record->misalignment & CLB_ACTION_MASK),
                theirs = side_of(checked, record, other, cell & CLB_ACTION_MASK);
    find_argument(checked, record, &theirs);
    if (!(record->misalignment & CLB_BEFORE_WAIT))
        race_records_find_owner(checked, record, cell >> CLB_STAMP_SHIFT, theirs.access.work_item);
    bool is_first =
        rank_of(&mine) != rank_of(&theirs) ? rank_of(&mine) > rank_of(&theirs) : own->line >= other->line;
    race->sides[!is_first] = mine;
    race->sides[is_first] = theirs;
    race->severity = severity_of(race);
    /* Races of one pair of lines make one finding. */
    for (unsigned i = 0; i < 2; i++)
        race->variant += hash_mix(hash_mix(race->sides[i].access.line, (uintptr_t)race->sides[i].access.file),
                                  (uintptr_t)race->sides[i].access.argument);
    return true;
}

static void add_side(struct finding *finding, const struct side *side)
{
    static const char *const verbs[] = {"read", "read", "atomically read", "atomically changed"};
    if (is_copy(side))
        finding_say(finding, "an asynchronous copy of the group of ");
    finding_say(finding, "%s %s", race_records_name(&side->access).string,
                side->action < CLB_UPDATE ? verbs[side->action] : "wrote");
}

static void add_element(struct finding *finding, const struct side *side)
{
    uint64_t offset = side->access.offset, size = side->object ? side->object->element_size : 0;
    finding_say(finding, " %s", side->object ? side->object->name : "memory");
    if (size)
        finding_say(finding, "[%" PRIu64 "]", offset / size);
    if (side->object && (size ? offset % size : offset))
        finding_say(finding, " + %s", phrase_bytes(size ? offset % size : offset).string);
}

static void add_message(struct finding *finding, const struct race *race)
{
    const struct side *sides = race->sides;
    unsigned flags = race->record->misalignment;
    add_side(finding, &sides[0]);
    add_element(finding, &sides[0]);
    finding_say(finding, " at %s:%u, and ", sides[0].site->file, sides[0].access.line);
    add_side(finding, &sides[1]);
    finding_say(finding, race->severity == SEVERITY_NOTE ? " the same value" : " it");
    if (sides[0].object != sides[1].object) {
        finding_say(finding, " as");
        add_element(finding, &sides[1]);
    }
    finding_say(finding, " at %s:%u, ", sides[1].site->file, sides[1].access.line);
    finding_say(finding, flags & CLB_BEFORE_WAIT      ? "before the copy was awaited"
                         : flags & CLB_OF_OTHER_GROUP ? "and they are in different groups"
                         : flags & CLB_ACROSS_BARRIER ? "with no barrier between them that fences that memory"
                                                      : "with no barrier between them");
}

/* An update such as += at one line, in all work-items, is what atomic functions are for. */
static bool is_one_update(const struct race *race)
{
    const struct side *sides = race->sides;
    return sides[0].access.line == sides[1].access.line && sides[0].site->kind == SITE_READ_WRITE &&
           sides[1].site->kind == SITE_READ_WRITE;
}

static const char *atomic_for(const char *line)
{
    static const char *const names[][2] = {{"++", "atomic_inc"}, {"--", "atomic_dec"}, {"-=", "atomic_sub"},
                                           {"|=", "atomic_or"},  {"&=", "atomic_and"}, {"^=", "atomic_xor"}};
    for (size_t i = 0; i < COUNT_OF(names) && !strstr(line, "+="); i++)
        if (strstr(line, names[i][0]))
            return names[i][1];
    return "atomic_add";
}

static void add_advice(struct finding *finding, const struct checked_launch *checked, const struct race *race)
{
    const struct side *sides = race->sides;
    unsigned flags = race->record->misalignment;
    const char *fence = flags & CLB_OF_LOCAL ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    const struct protocol_site *barrier =
        site_with_tag(checked->twin, flags >> CLB_BARRIER_TAG_SHIFT, race->record->key & CLB_SITE_MASK, true);
    if (race->severity == SEVERITY_NOTE)
        finding_next(
            finding,
            "this is harmless on known devices; let one work-item store it, or use atomic_xchg, to be sure");
    else if (race->severity == SEVERITY_WARNING)
        finding_next(
            finding,
            "volatile is enough on most devices; use atomic functions, with mem_fence(%s), to be sure",
            fence);
    else if (sides[0].object != sides[1].object)
        finding_next(finding,
                     "the arguments \"%s\" and \"%s\" are the same memory in this launch: give each a buffer "
                     "of its own",
                     sides[0].access.argument, sides[1].access.argument);
    else if (flags & CLB_BEFORE_WAIT)
        finding_next(finding, "call wait_group_events for the copy first; a barrier does not end it");
    else if (flags & CLB_ACROSS_BARRIER && barrier)
        finding_next(finding, "add %s to the barrier at %s:%u", fence, barrier->file,
                     (unsigned)barrier->line);
    else if (is_one_update(race))
        finding_next(finding,
                     "use an atomic function such as %s, or give each work-item an element of its own",
                     atomic_for(sides[0].site->text));
    else if (flags & CLB_OF_OTHER_GROUP)
        finding_next(
            finding,
            "no barrier holds between groups: use two launches or another buffer, give each work-item an "
            "element of its own, or make both accesses atomic, as with atomic_add or atomic_xchg");
    else if (sides[0].access.line == sides[1].access.line && rank_of(&sides[0]) == rank_of(&sides[1]))
        finding_next(
            finding,
            "give each work-item an element of its own, or use an atomic function such as atomic_xchg; if "
            "the two are in different rounds of a loop, put barrier(%s) between the rounds",
            fence);
    else
        finding_next(finding,
                     "put barrier(%s) between the two accesses, and in a loop also before its next round; "
                     "work-items need not run in step, even in one warp",
                     fence);
}

static void file_race(const struct checked_launch *checked, const struct race *race)
{
    const char *device = checked->twin->target.device->limits.name;
    uint64_t variant = hash_mix(race->variant, race->severity);
    if (report_repeat(report_key(RULE_DATA_RACE, &checked->site, device, variant)))
        return;
    struct finding *finding = finding_new(RULE_DATA_RACE, race->severity, CERTAINTY_PROVEN, checked->site);
    if (!finding)
        return;
    finding->device = device;
    finding->variant = variant;
    finding->access = race->sides[0].access;
    finding->other_access = race->sides[1].access;
    add_message(finding, race);
    const struct side *sides = race->sides;
    site_text_show(finding, checked, NULL, sides[0].site, sides[0].object, &finding->access);
    size_t shown = finding->details.length;
    site_text_show(finding, checked, "the other access is", sides[1].site, sides[1].object,
                   &finding->other_access);
    /* One line is shown once. */
    if (sides[0].access.line == sides[1].access.line && sides[0].access.file == sides[1].access.file)
        finding->details.length = shown;
    add_advice(finding, checked, race);
    site_text_file(finding, checked, sides[0].site);
}

/* Of the records for one pair of lines, the gravest is reported. */
static bool is_reported_by_other(const struct checked_launch *checked, const struct clb_record *records,
                                 const struct race *race)
{
    struct race other;
    for (const struct clb_record *record = records; record < records + checked->slots; record++)
        if (look_up(checked, record, &other) && other.variant == race->variant &&
            (other.severity != race->severity ? other.severity > race->severity : record < race->record))
            return true;
    return false;
}

void race_findings_file(const struct checked_launch *checked, const struct clb_record *records)
{
    struct race race;
    for (const struct clb_record *record = records; record < records + checked->slots; record++)
        if (look_up(checked, record, &race) && !is_reported_by_other(checked, records, &race))
            file_race(checked, &race);
}

static const char *const gaps[CLB_GAP_COUNT] = {
    [CLB_GAP_NO_SHADOW] = "it writes to memory that is not one of its arguments or local variables",
    [CLB_GAP_ATOMICS] =
        "the order of some accesses may rest on atomic functions and fences, which is not followed",
    [CLB_GAP_SUB_GROUP] = "the order of some accesses may rest on sub-group barriers, which is not followed",
    [CLB_GAP_UNKNOWN_BARRIER] = "it has a barrier in assembly, or one of a vendor's own",
    [CLB_GAP_MANY_BARRIERS] =
        "a group passes more barriers than can be counted; try fewer work-items or rounds",
    [CLB_GAP_MANY_COPIES] = "it has too many asynchronous copies under way at once",
    [CLB_GAP_LANE] = "it indexes a swizzle of a vector",
    [CLB_GAP_CONTROL_FLOW] =
        "a function with barriers has jumps that cannot be followed, so divergence is not found",
};

/* A generic pointer may lead to private memory, which needs no shadow. */
static bool is_private(const struct checked_launch *checked, const struct clb_record *record)
{
    bool is_named =
        record->object > CLB_NULL && (record->object >> CLB_SPACE_SHIFT & CLB_SPACE_MASK) != CLB_SVM;
    const struct protocol_object *object = is_named ? twin_object(checked->twin, record->object) : NULL;
    return object && object->space == CLB_PRIVATE;
}

void race_findings_note_gaps(const struct checked_launch *checked, const struct clb_record *records)
{
    const char *reason = NULL;
    for (const struct clb_record *record = records; record < records + checked->slots; record++) {
        const struct protocol_site *site = checked_launch_record_site(checked, record);
        if (!site || checked_launch_record_kind(record) != CLB_KIND_RACE_GAP ||
            record->misalignment >= CLB_GAP_COUNT || is_private(checked, record))
            continue;
        reason = gaps[record->misalignment];
        unchecked_note_site(false, "%s:%u: races in kernel \"%s\": %s", site->file, (unsigned)site->line,
                            checked->site.kernel, reason);
    }
    if (reason)
        unchecked_note_launch("races", checked->site.kernel, reason);
}
