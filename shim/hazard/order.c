#include "hazard/order.h"

#include "common/heap.h"
#include "history/queue_history.h"

/* An out-of-order queue that has a lane leaves the last few to other queues. */
enum { MOST_FOR_GROWTH = ORDER_MOST_LANES - 64 };

_Alignas(64) struct lock order_lock;
struct order order;

static void drop_queue(struct attachment *attachment)
{
    struct queue_order *queue = (struct queue_order *)attachment;
    lock_take(&order_lock);
    vector_clock_drop(queue->barrier);
    lock_drop(&order_lock);
    heap_free(queue);
}

static struct queue_order *order_of_queue(struct object *object)
{
    struct queue_order *queue = (struct queue_order *)object->ordering;
    if (!queue && (queue = heap_alloc(sizeof *queue))) {
        queue->attachment.drop = drop_queue;
        object->ordering = &queue->attachment;
    }
    return queue;
}

void order_drop_event(struct event_order *event)
{
    if (--event->users)
        return;
    vector_clock_drop(event->before);
    heap_free(event);
}

static void drop_event(struct attachment *attachment)
{
    lock_take(&order_lock);
    order_drop_event((struct event_order *)attachment);
    lock_drop(&order_lock);
}

static bool attach_event(struct object *object, struct vector_clock *before, bool unset)
{
    struct event_order *event = heap_alloc(sizeof *event);
    if (event) {
        *event = (struct event_order){{drop_event}, .users = 1, .before = before, .unset = unset};
        atomic_store_explicit(&object->ordering, &event->attachment, memory_order_release);
    }
    return event;
}

bool order_note_event(struct object *event, struct stamp stamp, struct vector_clock *before)
{
    ((struct event *)event)->tick = stamp.tick;
    ((struct event *)event)->lane = stamp.lane;
    return !before || attach_event(event, before, false);
}

struct event_order *order_of_user_event(struct object *event)
{
    if (!event || !((struct event *)event)->user.number)
        return NULL;
    if (!event->ordering)
        attach_event(event, NULL, true);
    return (struct event_order *)event->ordering;
}

/* False for an event that is not followed, or that has failed. A user event has a tick of 0. */
static bool place_of_event(struct object *object, struct stamp *stamp, const struct vector_clock **before)
{
    const struct event *event = (struct event *)object;
    if (!event || (!event->tick && !order_of_user_event(object)))
        return false;
    const struct event_order *kept = (struct event_order *)object->ordering;
    *stamp = (struct stamp){event->tick, event->lane};
    *before = kept ? kept->before : NULL;
    return !kept || !kept->failed;
}

void order_note_queue_released(const struct object *queue)
{
    for (unsigned i = 0; i < order.lane_count; i++)
        order.lanes[i].released |= order.lanes[i].queue == queue->number;
}

uint64_t order_last_serial(uint64_t queue)
{
    uint64_t serial = 0;
    for (const struct lane *lane = order.lanes; lane < order.lanes + order.lane_count; lane++)
        if (lane->queue == queue && lane->serial > serial)
            serial = lane->serial;
    return serial;
}

void order_note_unclear(struct stamp stamp)
{
    order.unclear_lanes += !order.lanes[stamp.lane].unclear;
    order.lanes[stamp.lane].unclear = stamp.tick;
    order.was_unclear = true;
}

static struct stamp newest_of(const struct lane *lane)
{
    return (struct stamp){lane->newest, lane - order.lanes};
}

static void await(struct awaited *awaited, struct stamp stamp, const struct vector_clock *before)
{
    for (unsigned i = 0; before && i < before->count; i++)
        if (before->ticks[i] > awaited->ticks[i])
            awaited->ticks[i] = before->ticks[i];
    if (stamp.tick > awaited->ticks[stamp.lane])
        awaited->ticks[stamp.lane] = stamp.tick;
}

static void await_nothing(struct awaited *awaited)
{
    memset(awaited->ticks, 0, order.lane_count * sizeof *awaited->ticks);
}

void order_await_command(struct awaited *awaited, struct stamp stamp)
{
    await_nothing(awaited);
    await(awaited, stamp, order.lanes[stamp.lane].before);
}

void order_await_all(struct awaited *awaited)
{
    for (unsigned i = 0; i < order.lane_count; i++)
        awaited->ticks[i] = order.lanes[i].newest;
}

bool order_await_object(struct awaited *awaited, struct object *object, bool only_started)
{
    await_nothing(awaited);
    if (object && object->kind == KIND_QUEUE) {
        for (const struct lane *lane = order.lanes; lane < order.lanes + order.lane_count; lane++)
            if (lane->queue == object->number)
                await(awaited, newest_of(lane), lane->before);
        return true;
    }
    struct stamp stamp;
    const struct vector_clock *before;
    if (!place_of_event(object, &stamp, &before))
        return false;
    if (stamp.tick)
        await(awaited, (struct stamp){stamp.tick - only_started, stamp.lane}, before);
    return true;
}

void order_settle(const struct awaited *awaited)
{
    for (unsigned i = 0; i < order.lane_count; i++)
        order_raise(&order.lanes[i].settled, awaited->ticks[i]);
}

void order_learn(const struct awaited *awaited)
{
    bool cleared = false;
    for (unsigned i = 0; i < order.lane_count; i++) {
        struct lane *lane = &order.lanes[i];
        order_raise(&lane->known, awaited->ticks[i]);
        if (lane->unclear && lane->unclear <= lane->known) {
            lane->unclear = 0;
            order.unclear_lanes--;
            cleared = true;
        }
    }
    order_settle(awaited);
    /* An unclear command may have waited for any of those that were enqueued while it was in flight. */
    for (unsigned i = 0; cleared && i < order.lane_count; i++)
        order_raise(&order.lanes[i].settled, order.lanes[i].newest);
}

static struct lane *hand_over(struct lane *lane, uint64_t queue)
{
    lock_take(&lane->lock);
    /* Its queue may just have slipped in another launch. */
    order_raise(&lane->settled, lane->newest);
    vector_clock_drop(lane->before);
    lane->before = NULL;
    lane->queue = queue;
    lock_drop(&lane->lock);
    lane->released = false;
    return lane;
}

/* One whose commands have all finished, or a new one. Its ticks go on from where they were. */
static struct lane *take_idle_lane(uint64_t queue, unsigned most)
{
    for (struct lane *lane = order.lanes; lane < order.lanes + order.lane_count; lane++)
        if (lane->known == lane->newest && !lane->first_held)
            return hand_over(lane, queue);
    return order.lane_count < most ? hand_over(&order.lanes[order.lane_count++], queue) : NULL;
}

/* If all are busy, the commands of the one that has been left alone for longest are taken as finished. */
static struct lane *take_any_lane(uint64_t queue)
{
    struct lane *oldest = take_idle_lane(queue, ORDER_MOST_LANES);
    if (oldest)
        return oldest;
    for (struct lane *lane = order.lanes; lane < order.lanes + order.lane_count; lane++)
        if (!lane->first_held && !lane->unclear && (!oldest || lane->serial < oldest->serial))
            oldest = lane;
    if (!oldest)
        return NULL;
    struct awaited awaited;
    order_await_command(&awaited, newest_of(oldest));
    order_settle(&awaited);
    order.shared_lanes |= !oldest->released;
    return hand_over(oldest, queue);
}

/* A lane of an out-of-order queue that a command can go on, given what it follows. */
static struct lane *choose_lane(uint64_t queue, struct vector_clock **before)
{
    struct lane *oldest = NULL;
    for (struct lane *lane = order.lanes; lane < order.lanes + order.lane_count; lane++) {
        if (lane->queue == queue && vector_clock_has(*before, newest_of(lane)))
            return lane;
        if (lane->queue == queue && (!oldest || lane->serial < oldest->serial))
            oldest = lane;
    }
    struct lane *idle = oldest ? take_idle_lane(queue, MOST_FOR_GROWTH) : take_any_lane(queue);
    if (idle || !oldest)
        return idle;
    order.shared_lanes = true;
    vector_clock_add(before, newest_of(oldest), oldest->before);
    return oldest;
}

/* False if the list has an event that is not followed, or one that cancels the command. */
static bool add_wait_list(const struct enqueue *enqueue, struct vector_clock **before, const struct lane *own)
{
    bool clear = !enqueue->waits_unknown;
    for (cl_uint i = 0; clear && enqueue->wait_list && i < enqueue->wait_count; i++) {
        struct stamp stamp;
        const struct vector_clock *its_before;
        clear = place_of_event(object_find(enqueue->wait_list[i], KIND_BIT(KIND_EVENT)), &stamp, &its_before);
        if (clear && stamp.tick && &order.lanes[stamp.lane] != own)
            vector_clock_add(before, stamp, its_before);
    }
    return clear;
}

/* These two give a tick of 0 if there is no lane to be had. */
static struct stamp place_in_order(const struct enqueue *enqueue, struct queue_order *queue, bool *clear)
{
    struct lane *lane = order_last_lane(queue);
    if (lane->queue != enqueue->queue->object.number) {
        if (!(lane = take_any_lane(enqueue->queue->object.number)))
            return (struct stamp){0};
        queue->lane = lane - order.lanes;
    }
    lock_take(&lane->lock);
    *clear = add_wait_list(enqueue, &lane->before, lane);
    struct stamp stamp = order_advance(lane, order.serial);
    lock_drop(&lane->lock);
    return stamp;
}

static struct stamp place_out_of_order(const struct enqueue *enqueue, struct queue_order *queue, bool *clear)
{
    uint64_t number = enqueue->queue->object.number;
    struct vector_clock *before = vector_clock_share(queue->barrier);
    *clear = add_wait_list(enqueue, &before, NULL);
    if (enqueue->kind >= COMMAND_MARKER && !enqueue->wait_count)
        for (const struct lane *lane = order.lanes; lane < order.lanes + order.lane_count; lane++)
            if (lane->queue == number)
                vector_clock_add(&before, newest_of(lane), lane->before);
    struct lane *lane = choose_lane(number, &before);
    vector_clock_drop(lane ? lane->before : before);
    if (!lane)
        return (struct stamp){0};
    lock_take(&lane->lock);
    lane->before = before;
    struct stamp stamp = order_advance(lane, order.serial);
    lock_drop(&lane->lock);
    if (enqueue->kind == COMMAND_BARRIER)
        vector_clock_add(&queue->barrier, stamp, before);
    return stamp;
}

uint64_t order_next_serial(void)
{
    atomic_store_explicit(&order.serial, order.serial + 1, memory_order_relaxed);
    return order.serial;
}

bool order_add(const struct enqueue *enqueue, struct ordered_command *command)
{
    struct queue_order *queue = order.lost ? NULL : order_of_queue(&enqueue->queue->object);
    uint64_t serial = order_next_serial();
    bool clear = true;
    struct stamp stamp = !queue                     ? (struct stamp){0}
                         : enqueue->queue->in_order ? place_in_order(enqueue, queue, &clear)
                                                    : place_out_of_order(enqueue, queue, &clear);
    if (!stamp.tick) {
        order.lost = true;
        return false;
    }
    *command = order_describe(enqueue, stamp, serial);
    bool runs_kernels =
        enqueue->kind == COMMAND_LAUNCH || (enqueue->kind == COMMAND_OPAQUE && !enqueue->movement);
    if (!clear || enqueue->hides_order || (runs_kernels && order.any_svm_atomics))
        order_note_unclear(stamp);
    return true;
}
