#include "hazard/plain_launch.h"

#include "hazard/storage.h"

static bool note_argument(const struct enqueue *enqueue, unsigned index, struct stamp stamp, uint64_t serial)
{
    const struct launch *launch = enqueue->launch;
    const struct memory *memory = argument_memory(&launch->arguments[index]);
    if (!memory)
        return launch->arguments[index].passed != PASSED_POINTER;
    /* Only the owner of storage has any. */
    struct storage *storage = (struct storage *)memory->object.ordering;
    if (!storage || storage->only_lane != stamp.lane + 1 || memory->host || memory->object.retired)
        return false;
    unsigned char flags = touch_flags_of_argument(launch, index, memory);
    struct whole_use *use = &storage->newest[flags & TOUCH_WRITES];
    if (use->flags != flags && use->command.stamp.tick)
        return false;
    use->command = order_describe(enqueue, stamp, serial);
    use->argument = index;
    use->flags = flags;
    return true;
}

/* If it gives up halfway, the launch gets a second tick, whose touches replace those of this one. */
static bool note_launch(const struct enqueue *enqueue, struct lane *lane)
{
    /* The serial is that of the next command that goes the long way, which spares a shared counter. */
    uint64_t serial = order.serial + 1;
    struct stamp stamp = order_advance(lane, serial);
    for (unsigned i = 0, count = touch_count(enqueue); i < count; i++)
        if (!note_argument(enqueue, i, stamp, serial))
            return false;
    enqueue->note->serial = serial;
    enqueue->note->tick = stamp.tick;
    enqueue->note->lane = stamp.lane;
    return true;
}

bool plain_launch_begin(const struct enqueue *enqueue)
{
    if (!enqueue->launch || enqueue->wait_count || !enqueue->queue->in_order ||
        (footprints_offered && context_is_concurrent(enqueue->queue->object.context)) ||
        order.unclear_lanes || order.any_svm_atomics)
        return false;
    const struct queue_order *queue = (struct queue_order *)enqueue->queue->object.ordering;
    if (!queue)
        return false;
    struct lane *lane = order_last_lane(queue);
    lock_take(&lane->lock);
    bool noted = lane->queue == enqueue->queue->object.number && !lane->first_held &&
                 !(enqueue->gives_event && lane->before) && note_launch(enqueue, lane);
    lock_drop(&lane->lock);
    return noted;
}
