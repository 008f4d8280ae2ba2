#include "hazard/storage.h"

#include "common/heap.h"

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
    heap_free(storage->uses);
    heap_free(storage);
}

void races_free(struct race *races)
{
    for (struct race *next; races; races = next) {
        next = races->next;
        heap_free(races);
    }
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
    enum { KEPT = COUNT_OF(storage->parts) };
    if (touch->flags & TOUCH_CERTAIN) {
        struct byte_range hull = region_hull(&touch->region);
        if (touch->flags & TOUCH_WRITES && hull.end - hull.start <= storage->name.size / 2)
            storage->parts[storage->part_count++ % KEPT] = (struct storage_part){hull, stamp};
        return;
    }
    for (unsigned age = 1; !(touch->flags & TOUCH_WRITES) && age <= KEPT && age <= storage->part_count;
         age++) {
        const struct storage_part *part = &storage->parts[(storage->part_count - age) % KEPT];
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

static void compare(const struct storage *storage, struct use *earlier, const struct ordered_command *command,
                    const struct touch *touch, struct race **race)
{
    const struct touch *other = &earlier->touch;
    bool released = order.lanes[earlier->command.stamp.lane].released;
    enum race_grade grade =
        other->flags & touch->flags & TOUCH_CERTAIN && !released ? RACE_CERTAIN : RACE_POSSIBLE;
    bool told = earlier->raced_queue == command->queue && earlier->raced_lane == command->stamp.lane &&
                earlier->raced_grade >= grade;
    struct byte_range shared;
    if (!((other->flags | touch->flags) & TOUCH_WRITES) || other->flags & touch->flags & TOUCH_ATOMIC ||
        told || fills_other_slot(other, touch) || fills_other_slot(touch, other) ||
        is_same_unknown_argument(earlier, command, touch) ||
        !region_overlap(&other->region, &touch->region, &shared))
        return;
    earlier->raced_queue = command->queue;
    earlier->raced_lane = command->stamp.lane;
    earlier->raced_grade = grade;
    if (!*race)
        *race = heap_alloc(sizeof **race);
    if (*race && grade >= (*race)->grade)
        **race = (struct race){NULL, grade, released, shared, storage->name, *earlier, {*command, *touch}};
}

/* Whether whatever races with the old touch would race as gravely with the new one, which follows it. */
static bool replaces(const struct touch *fresh, const struct touch *old)
{
    unsigned stronger = old->flags & ~fresh->flags & (TOUCH_WRITES | TOUCH_CERTAIN);
    unsigned weaker = fresh->flags & ~old->flags & (TOUCH_UNDECLARED | TOUCH_ATOMIC);
    return !stronger && !weaker && region_covers(&fresh->region, &old->region);
}

/* When it is full, the oldest is forgotten. NULL when out of memory. */
static struct use *append(struct storage *storage)
{
    if (storage->count == MOST_USES)
        memmove(storage->uses, storage->uses + MOST_USES / 8,
                (storage->count -= MOST_USES / 8) * sizeof *storage->uses);
    if (storage->count == storage->room) {
        unsigned room = storage->room ? 2 * storage->room : 1;
        struct use *uses = heap_alloc(room * sizeof *uses);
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

/* Keeps only the uses that the new one leaves a reason for. */
static void compare_all(struct storage *storage, const struct ordered_command *command,
                        const struct vector_clock *before, const struct touch *touch, struct race **race)
{
    unsigned kept = 0;
    storage->one_lane = true;
    for (struct use *use = storage->uses; use < storage->uses + storage->count; use++) {
        struct stamp stamp = use->command.stamp;
        bool ordered = precedes(stamp, command->stamp, before);
        if (order_is_settled(stamp) || (ordered && replaces(touch, &use->touch)))
            continue;
        if (!ordered)
            compare(storage, use, command, touch, race);
        storage->one_lane &= stamp.lane == command->stamp.lane;
        if (use != &storage->uses[kept++])
            storage->uses[kept - 1] = *use;
    }
    storage->count = kept;
}

void storage_use(struct storage *storage, const struct ordered_command *command,
                 const struct vector_clock *before, struct touch *touch, struct race **race)
{
    if (storage->part_count || touch->flags & TOUCH_CERTAIN)
        follow_parts(storage, command->stamp, before, touch);
    struct use *use = storage->count ? &storage->uses[storage->count - 1] : NULL;
    if (!use || !storage->one_lane || use->command.stamp.lane != command->stamp.lane ||
        !replaces(touch, &use->touch)) {
        compare_all(storage, command, before, touch, race);
        use = append(storage);
    }
    if (use) {
        use->command = *command;
        use->touch = *touch;
        use->raced_grade = RACE_NONE;
    }
}

static void remove_uses(struct storage *storage, struct stamp stamp, struct byte_range range)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < storage->count; i++) {
        const struct use *use = &storage->uses[i];
        if ((use->command.stamp.lane != stamp.lane || use->command.stamp.tick != stamp.tick) &&
            !byte_ranges_meet(region_hull(&use->touch.region), range))
            storage->uses[kept++] = *use;
    }
    storage->count = kept;
}

void storage_withdraw(struct storage *storage, struct stamp stamp)
{
    remove_uses(storage, stamp, (struct byte_range){0});
}

void storage_forget(struct storage *storage, struct byte_range range)
{
    remove_uses(storage, (struct stamp){0}, range);
}
