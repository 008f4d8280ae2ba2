#include "hazard/storage.h"

#include "common/heap.h"
#include "hazard/suspicions.h"

enum { MOST_USES = 256 };

void storage_drop(struct storage *storage)
{
    if (--storage->users)
        return;
    for (struct mapped_part *map = storage->maps, *next; map; map = next) {
        next = map->next;
        heap_free(map);
    }
    heap_free(storage->lent);
    heap_free(storage->parts);
    heap_free(storage->uses);
    heap_free(storage);
}

static void drop_attachment(struct attachment *attachment)
{
    lock_take(&order_lock);
    storage_drop((struct storage *)attachment);
    lock_drop(&order_lock);
}

struct storage *storage_of(struct memory *owner)
{
    static struct storage host = {.users = 1};
    if (!owner)
        return &host;
    const struct object *object = &owner->object;
    struct storage *storage = (struct storage *)object->ordering;
    if (!storage && (storage = heap_alloc(sizeof *storage))) {
        storage->attachment.drop = drop_attachment;
        storage->users = 1;
        storage->name =
            (struct storage_name){object->kind, object->number, owner->size, NULL, object->created};
        owner->object.ordering = &storage->attachment;
    }
    if (storage)
        storage->name.name = object->name;
    return storage;
}

static bool precedes(struct stamp earlier, struct stamp later, const struct vector_clock *before)
{
    return earlier.lane == later.lane || order_is_settled(earlier) || vector_clock_has(before, earlier);
}

/* Remembers uploads of a part of the storage, and tells a kernel's input which of them came last before it.
 */
static void follow_parts(struct storage *storage, struct stamp stamp, const struct vector_clock *before,
                         struct touch *touch)
{
    struct recent_parts *parts = storage->parts;
    enum { KEPT = COUNT_OF(parts->at) };
    if (touch->flags & TOUCH_CERTAIN) {
        struct byte_range hull = region_hull(&touch->region);
        if (touch->flags & TOUCH_WRITES && hull.end - hull.start <= storage->name.size / 2 &&
            (parts || (parts = storage->parts = heap_alloc(sizeof *parts))))
            parts->at[parts->count++ % KEPT] = (struct recent_part){hull, stamp};
        return;
    }
    for (unsigned age = 1; parts && !(touch->flags & TOUCH_WRITES) && age <= KEPT && age <= parts->count;
         age++) {
        const struct recent_part *part = &parts->at[(parts->count - age) % KEPT];
        if (precedes(part->stamp, stamp, before)) {
            touch->recent_part = part->range;
            return;
        }
    }
}

/* Double buffering within one buffer: the kernel got one slot, and another of the same size is being filled.
 */
static bool fills_other_slot(const struct touch *writer, const struct touch *reader)
{
    struct byte_range filled = region_hull(&writer->region), slot = reader->recent_part;
    return writer->flags & TOUCH_CERTAIN && filled.end - filled.start == slot.end - slot.start &&
           !byte_ranges_meet(filled, slot);
}

/* With no declarations, one argument of one kernel is an input that is shared, or an output that is divided.
 */
static bool is_same_unknown_argument(const struct use *earlier, const struct ordered_command *command,
                                     const struct touch *touch)
{
    return earlier->touch.flags & touch->flags & TOUCH_UNDECLARED &&
           earlier->command.signature == command->signature && earlier->touch.argument == touch->argument;
}

static void compare(const struct storage *storage, struct kept_use *kept,
                    const struct ordered_command *command, const struct touch *touch, struct race **gravest)
{
    const struct touch *other = &kept->use.touch;
    struct byte_range shared;
    if (!touch_flags_conflict(other->flags, touch->flags) ||
        !region_overlap(&other->region, &touch->region, &shared))
        return;
    bool released = order.lanes[kept->use.command.stamp.lane].released;
    bool excused = fills_other_slot(other, touch) || fills_other_slot(touch, other) ||
                   is_same_unknown_argument(&kept->use, command, touch);
    enum race_grade grade = excused                                                    ? RACE_NONE
                            : other->flags & touch->flags & TOUCH_CERTAIN && !released ? RACE_CERTAIN
                                                                                       : RACE_POSSIBLE;
    bool same_lane = kept->raced_queue == command->queue && kept->raced_lane == command->stamp.lane;
    enum race_grade told = same_lane ? kept->raced_grade : RACE_NONE;
    struct race race = {NULL, grade, released, shared, 0, storage->name, kept->use, {*command, *touch}};
    if (footprints_offered) {
        suspicions_note_suspect(&kept->use.command);
        suspicions_note_suspect(command);
    }
    if ((other->flags | touch->flags) & TOUCH_MEASURED && told != RACE_CERTAIN) {
        suspicions_add(&race);
    } else if (grade > told) {
        kept->raced_queue = command->queue;
        kept->raced_lane = command->stamp.lane;
        kept->raced_grade = grade;
        *gravest = *gravest ? *gravest : heap_alloc(sizeof race);
        if (*gravest && grade >= (*gravest)->grade)
            **gravest = race;
    }
}

/* Whether whatever races with the old touch would race as gravely with the new one, which follows it. */
static bool replaces(const struct touch *fresh, const struct touch *old)
{
    unsigned stronger = old->flags & ~fresh->flags & (TOUCH_WRITES | TOUCH_CERTAIN);
    /* A footprint may prove any part of a touch certain, or show that there is none. */
    if ((old->flags | fresh->flags) & TOUCH_MEASURED && !(fresh->flags & TOUCH_CERTAIN))
        return false;
    unsigned weaker = fresh->flags & ~old->flags & (TOUCH_UNDECLARED | TOUCH_ATOMIC);
    return !stronger && !weaker && region_covers(&fresh->region, &old->region);
}

/* When it is full, the oldest is forgotten. NULL when out of memory. */
static struct kept_use *append(struct storage *storage)
{
    if (storage->count == MOST_USES)
        memmove(storage->uses, storage->uses + MOST_USES / 8,
                (storage->count -= MOST_USES / 8) * sizeof *storage->uses);
    if (storage->count == storage->room) {
        unsigned room = storage->room ? 2 * storage->room : 1;
        struct kept_use *uses = heap_alloc(room * sizeof *uses);
        if (!uses)
            return NULL;
        if (storage->count)
            memcpy(uses, storage->uses, storage->count * sizeof *uses);
        heap_free(storage->uses);
        storage->uses = uses;
        storage->room = room;
    }
    return &storage->uses[storage->count++];
}

/* Keeps only the uses that the new one leaves a reason for. True if they are all on its lane. */
static bool add_use(struct storage *storage, const struct ordered_command *command,
                    const struct vector_clock *before, struct touch *touch, struct race **race)
{
    unsigned count = 0;
    follow_parts(storage, command->stamp, before, touch);
    bool one_lane = true;
    for (unsigned i = 0; i < storage->count; i++) {
        struct kept_use *kept = &storage->uses[i];
        struct stamp stamp = kept->use.command.stamp;
        bool ordered = precedes(stamp, command->stamp, before);
        if (order_is_settled(stamp) || (ordered && replaces(touch, &kept->use.touch)))
            continue;
        if (!ordered)
            compare(storage, kept, command, touch, race);
        one_lane &= stamp.lane == command->stamp.lane;
        if (count++ != i)
            storage->uses[count - 1] = *kept;
    }
    storage->count = count;
    struct kept_use *fresh = append(storage);
    if (fresh)
        *fresh = (struct kept_use){{*command, *touch}};
    return one_lane;
}

/* Takes the storage away from its only lane. The uses noted there are on the lane of all the others, so no
 * race can come of them. */
static void list_newest(struct storage *storage)
{
    if (!storage->only_lane)
        return;
    struct lane *lane = &order.lanes[storage->only_lane - 1];
    lock_take(&lane->lock);
    atomic_store_explicit(&storage->only_lane, 0, memory_order_relaxed);
    lock_drop(&lane->lock);
    unsigned older = storage->newest[1].command.stamp.tick < storage->newest[0].command.stamp.tick;
    for (unsigned i = 0; i < 2; i++) {
        struct whole_use *use = &storage->newest[i ^ older];
        if (!order_is_settled(use->command.stamp)) {
            struct touch touch = {region_of(0, storage->name.size), .number = storage->name.number,
                                  .argument = use->argument, .kind = storage->name.kind, .flags = use->flags};
            add_use(storage, &use->command, lane->before, &touch, &(struct race *){NULL});
        }
        use->command.stamp.tick = 0;
    }
}

void storage_use(struct storage *storage, const struct ordered_command *command,
                 const struct vector_clock *before, struct touch *touch, struct race **race)
{
    list_newest(storage);
    bool one_lane = add_use(storage, command, before, touch, race);
    /* What is mapped, or about to be, is the host's memory too. */
    if (one_lane && storage->name.size && !storage->maps && !(touch->flags & TOUCH_MAPS))
        atomic_store_explicit(&storage->only_lane, command->stamp.lane + 1, memory_order_release);
}

static void remove_uses(struct storage *storage, struct stamp stamp, struct byte_range range)
{
    unsigned count = 0;
    list_newest(storage);
    for (unsigned i = 0; i < storage->count; i++) {
        const struct kept_use *kept = &storage->uses[i];
        if ((kept->use.command.stamp.lane != stamp.lane || kept->use.command.stamp.tick != stamp.tick) &&
            !byte_ranges_meet(region_hull(&kept->use.touch.region), range))
            storage->uses[count++] = *kept;
    }
    storage->count = count;
}

void storage_withdraw(struct storage *storage, struct stamp stamp)
{
    remove_uses(storage, stamp, (struct byte_range){0});
}

void storage_forget(struct storage *storage, struct byte_range range)
{
    remove_uses(storage, (struct stamp){0}, range);
}
