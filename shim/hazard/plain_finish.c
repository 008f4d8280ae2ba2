#include "hazard/plain_finish.h"

#include "hazard/host_writers.h"
#include "hazard/pending.h"

/* Of the wait that this thread is in. */
static THREAD_LOCAL struct stamp awaited;

static struct lane *lane_of(const struct object *object)
{
    bool is_in_order = object && object->kind == KIND_QUEUE && ((const struct queue *)object)->in_order;
    const struct queue_order *queue = is_in_order ? (struct queue_order *)object->ordering : NULL;
    return queue ? order_last_lane(queue) : NULL;
}

/* The caller holds the lane's lock. A queue that was once out of order may have more lanes. */
static bool is_plain(const struct lane *lane, const struct object *queue)
{
    return lane->queue == queue->number && !queue->context->had_out_of_order && !lane->before &&
           !lane->first_held && !pending_count && !order.unclear_lanes && !host_writers_any();
}

bool plain_finish_begin(const struct object *object)
{
    struct lane *lane = lane_of(object);
    awaited = (struct stamp){0};
    if (!lane)
        return false;
    lock_take(&lane->lock);
    if (is_plain(lane, object))
        awaited = (struct stamp){lane->newest, lane - order.lanes};
    lock_drop(&lane->lock);
    return awaited.tick;
}

bool plain_finish_end(const struct object *object, bool *is_exact)
{
    struct stamp stamp = awaited;
    awaited = (struct stamp){0};
    struct lane *lane = stamp.tick ? lane_of(object) : NULL;
    if (lane != &order.lanes[stamp.lane])
        return false;
    lock_take(&lane->lock);
    *is_exact = lane->queue == object->number && lane->newest == stamp.tick;
    bool is_done = *is_exact && is_plain(lane, object);
    if (is_done) {
        order_raise(&lane->settled, stamp.tick);
        order_raise(&lane->known, stamp.tick);
    }
    lock_drop(&lane->lock);
    return is_done;
}
