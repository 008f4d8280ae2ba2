#include "hazard/commands.h"

#include "common/heap.h"
#include "hazard/held.h"
#include "hazard/host_writers.h"
#include "hazard/maps.h"
#include "hazard/suspicions.h"

struct following {
    const struct enqueue *enqueue;
    struct ordered_command command;
    struct held_command *held;
    struct race *race;
    struct faults *faults;
};

void commands_note_memory(struct memory *memory)
{
    if (memory->object.kind == KIND_ALLOCATION && memory->flags & CL_MEM_SVM_ATOMICS)
        order.any_svm_atomics = true;
    if (!memory->host || memory->root != memory || !memory->size || memory_containing(memory->host))
        return;
    struct storage *storage = storage_of(memory);
    if (!storage || !(storage->lent = heap_alloc(sizeof *storage->lent)))
        return;
    const struct object *object = &memory->object;
    uintptr_t start = (uintptr_t)memory->host;
    storage->lent->host = region_of(start, memory->size);
    storage->lent->lender = (struct lender){object->kind, object->number, object->call, object->created};
    host_lifetime_begin(&storage->lent->lifetime, (struct byte_range){start, start + memory->size},
                        object->created);
}

static void note_host_writer(struct byte_range range, struct stamp stamp, struct faults *faults)
{
    pending_note_writer(range, &faults->transfers);
    host_writers_add(range, stamp);
}

/* The storage may be the host's own memory too, for as long as it is lent or mapped. */
static void follow_host_view(struct following *following, struct storage *storage, const struct touch *touch)
{
    struct lent_memory *lent = storage->lent;
    struct stamp stamp = following->command.stamp;
    if (lent && !order.unclear_lanes && host_lifetime_is_due(lent->uses++))
        pending_add_lent(&following->command, lent, following->held, &following->faults->transfers);
    if (lent && touch->flags & (TOUCH_WRITES | TOUCH_MAPS)) {
        /* An image's rows may be any distance apart. */
        struct byte_range range = region_hull(&lent->host);
        range.end = storage->name.kind == KIND_IMAGE ? UINT64_MAX : range.end;
        note_host_writer(range, stamp, following->faults);
    }
    for (const struct mapped_part *map = storage->maps; map && touch->flags & TOUCH_WRITES; map = map->next)
        if (!(touch->flags & TOUCH_MAPS))
            note_host_writer(map->host, stamp, following->faults);
}

static void follow_touch(struct following *following, struct storage *storage, struct touch *touch)
{
    const struct ordered_command *command = &following->command;
    if (storage->lent || storage->maps)
        follow_host_view(following, storage, touch);
    if (following->held)
        held_add_touch(following->held, storage, touch);
    else if (!order.unclear_lanes)
        storage_use(storage, command, order.lanes[command->stamp.lane].before, touch, &following->race);
}

static void follow_host_side(struct following *following, const struct touch *touch)
{
    bool is_read = touch->flags & TOUCH_WRITES;
    if (is_read)
        note_host_writer(region_hull(&touch->region), following->command.stamp, following->faults);
    if (!following->enqueue->blocking && !order.unclear_lanes)
        pending_add(&following->command, &touch->region, is_read, following->held);
}

static void follow_unmap(struct following *following)
{
    struct mapped_part map;
    struct storage *storage;
    if (!maps_take(following->enqueue->movement, &map, &storage))
        return;
    if (map.written.region.width)
        follow_touch(following, storage, &map.written);
    /* Lent memory stays the program's. */
    if (!storage->lent) {
        pending_note_unmap(map.host, &following->faults->transfers);
        storage_forget(storage_of(NULL), map.host);
    }
}

/* An argument that has no touch. A pipe orders kernels from within, and an unknown pointer may be the host's.
 */
static void follow_other_argument(struct following *following, const struct argument *argument)
{
    const struct memory *memory = argument_memory(argument);
    const void *pointer = NULL;
    if (memory && memory->is_pipe)
        order_note_unclear(following->command.stamp);
    if (argument->passed == PASSED_POINTER && !memory)
        memcpy(&pointer, argument->start, sizeof pointer);
    if (pointer)
        note_host_writer(ALL_HOST_MEMORY, following->command.stamp, following->faults);
}

static void follow_index(struct following *following, unsigned index)
{
    const struct enqueue *enqueue = following->enqueue;
    struct touch touch;
    struct memory *owner;
    struct storage *storage;
    if (!touch_of(enqueue, index, &touch, &owner)) {
        if (enqueue->launch)
            follow_other_argument(following, &enqueue->launch->arguments[index]);
    } else if ((storage = storage_of(owner))) {
        follow_touch(following, storage, &touch);
        if (!owner)
            follow_host_side(following, &touch);
    }
}

void commands_note_finished(const struct awaited *awaited, bool exactly, bool failed, struct faults *faults)
{
    if (exactly && !failed) {
        order_learn(awaited);
        host_writers_note_finished(awaited);
    } else {
        order_settle(awaited);
    }
    if (pending_count)
        pending_end_settled(failed, &faults->transfers);
}

/* Before a wait for the command; or, when the program may learn anything unseen, for the last time. */
static void look_at_pending(struct stamp stamp, struct faults *faults)
{
    struct awaited awaited;
    if (order.unclear_lanes) {
        order_await_all(&awaited);
        commands_note_finished(&awaited, false, false, faults);
    } else {
        order_await_command(&awaited, stamp);
        pending_before_wait(&awaited, &faults->transfers);
    }
}

void commands_begin(const struct enqueue *enqueue, struct faults *faults)
{
    struct following following = {enqueue, .faults = faults};
    if (!enqueue->queue || !order_add(enqueue, &following.command))
        return;
    struct stamp stamp = following.command.stamp;
    if (enqueue->kind == COMMAND_OPAQUE && !enqueue->movement)
        note_host_writer(ALL_HOST_MEMORY, stamp, faults);
    if (footprints_offered && enqueue->launch && context_is_concurrent(enqueue->queue->object.context))
        enqueue->note->footprint = suspicions_want_footprint(&following.command);
    unsigned count = touch_count(enqueue);
    following.held = enqueue->wait_count || held_count ? held_add(enqueue, &following.command, count) : NULL;
    if (enqueue->movement && enqueue->movement->kind == MOVEMENT_UNMAP)
        follow_unmap(&following);
    else
        for (unsigned i = 0; i < count; i++)
            follow_index(&following, i);
    if (pending_count && (enqueue->blocking || order.unclear_lanes))
        look_at_pending(stamp, faults);
    struct enqueue_note *note = enqueue->note;
    note->serial = following.command.serial;
    note->tick = stamp.tick;
    note->lane = stamp.lane;
    note->race = following.race;
    note->before = enqueue->gives_event ? vector_clock_share(order.lanes[stamp.lane].before) : NULL;
}

/* The command keeps its place, which at worst orders others that were not in order. */
static void withdraw(const struct enqueue *enqueue, struct stamp stamp)
{
    for (unsigned i = 0; i < touch_count(enqueue); i++) {
        struct touch touch;
        struct memory *owner;
        struct storage *storage = touch_of(enqueue, i, &touch, &owner) ? storage_of(owner) : NULL;
        if (storage)
            storage_withdraw(storage, stamp);
    }
    suspicions_withdraw(enqueue->note->serial);
    held_withdraw(stamp);
    pending_withdraw(stamp);
}

/* Commands that other threads gave the queue meanwhile may have got in front of this one, or not. */
static void end_wait(const struct enqueue *enqueue, struct stamp stamp, bool failed, struct faults *faults)
{
    struct awaited awaited;
    bool exactly = order.lanes[stamp.lane].serial == enqueue->note->serial;
    order_await_command(&awaited, stamp);
    if (!exactly && enqueue->queue->in_order)
        awaited.ticks[stamp.lane] = order.lanes[stamp.lane].newest;
    commands_note_finished(&awaited, exactly, failed, faults);
}

/* A launch is also when the results of earlier ones come in. */
static void end_measured_launch(struct footprint *footprint, struct faults *faults)
{
    if (!footprint->promised)
        footprint->state = FOOTPRINT_UNKNOWN;
    footprint_drop(footprint);
    suspicions_decide(false, &faults->races);
}

static bool is_map(const struct enqueue *enqueue)
{
    return enqueue->movement && enqueue->movement->kind == MOVEMENT_MAP && enqueue->movement->from.memory;
}

bool commands_end_simply(const struct enqueue *enqueue, bool accepted)
{
    struct enqueue_note *note = enqueue->note;
    if (!note->serial)
        return true;
    if (enqueue->event &&
        order_note_event(enqueue->event, (struct stamp){note->tick, note->lane}, note->before))
        note->before = NULL;
    return accepted && !enqueue->blocking && !note->race && !note->before && !note->footprint &&
           !is_map(enqueue);
}

void commands_end(const struct enqueue *enqueue, bool accepted, struct faults *faults)
{
    struct stamp stamp = {enqueue->note->tick, enqueue->note->lane};
    if (accepted) {
        faults->races = enqueue->note->race;
    } else {
        heap_free(enqueue->note->race);
        withdraw(enqueue, stamp);
    }
    vector_clock_drop(enqueue->note->before);
    if (accepted && is_map(enqueue)) {
        struct byte_range host = maps_note(enqueue);
        if (!enqueue->blocking)
            note_host_writer(host, stamp, faults);
    }
    if (enqueue->note->footprint)
        end_measured_launch(enqueue->note->footprint, faults);
    if (enqueue->blocking)
        end_wait(enqueue, stamp, !accepted, faults);
}
