#include "hazard/order.h"

#include "base/thread.h"
#include "common/heap.h"
#include "history/queue_history.h"

/* An out-of-order queue that has a lane leaves the last few to other queues. */
enum { MOST_FOR_GROWTH = ORDER_MOST_LANES - 64 };

struct lock order_lock;
struct order order;

struct queue_order {
    struct attachment attachment;
    unsigned lane;                /* in order: the one that it last had */
    struct vector_clock *barrier; /* out of order: what every new command follows */
};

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
    if (!object->ordering && (object->ordering = heap_alloc(sizeof(struct queue_order))))
        object->ordering->drop = drop_queue;
    return (struct queue_order *)object->ordering;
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

static void attach_event(struct object *object, struct event_order contents)
{
    struct event_order *event = heap_alloc(sizeof *event);
    if (!event)
        return;
    *event = contents;
    event->attachment.drop = drop_event;
    event->users = 1;
    vector_clock_share(event->before);
    object->ordering = &event->attachment;
}

void order_note_event(struct object *event, struct stamp stamp)
{
    attach_event(event, (struct event_order){.stamp = stamp, .before = order.lanes[stamp.lane].before});
}

struct event_order *order_of_event(struct object *event)
{
    if (event && !event->ordering && ((struct event *)event)->user.number)
        attach_event(event, (struct event_order){.is_user = true, .unset = true});
    return event ? (struct event_order *)event->ordering : NULL;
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
    const struct event_order *event = order_of_event(object);
    if (event && !event->is_user)
        await(awaited, (struct stamp){event->stamp.tick - only_started, event->stamp.lane}, event->before);
    return event;
}

void order_settle(const struct awaited *awaited)
{
    for (unsigned i = 0; i < order.lane_count; i++)
        if (awaited->ticks[i] > order.lanes[i].settled)
            order.lanes[i].settled = awaited->ticks[i];
}

void order_learn(const struct awaited *awaited)
{
    bool cleared = false;
    for (unsigned i = 0; i < order.lane_count; i++) {
        struct lane *lane = &order.lanes[i];
        if (awaited->ticks[i] > lane->known)
            lane->known = awaited->ticks[i];
        if (lane->unclear && lane->unclear <= lane->known) {
            lane->unclear = 0;
            order.unclear_lanes--;
            cleared = true;
        }
    }
    order_settle(awaited);
    /* An unclear command may have waited for any of those that were enqueued while it was in flight. */
    for (unsigned i = 0; cleared && i < order.lane_count; i++)
        order.lanes[i].settled = order.lanes[i].newest;
}

static struct lane *hand_over(struct lane *lane, uint64_t queue)
{
    vector_clock_drop(lane->before);
    lane->before = NULL;
    lane->queue = queue;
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
        const struct event_order *event =
            order_of_event(object_find(enqueue->wait_list[i], KIND_BIT(KIND_EVENT)));
        clear = event && !event->failed;
        if (clear && !event->is_user && &order.lanes[event->stamp.lane] != own)
            vector_clock_add(before, event->stamp, event->before);
    }
    return clear;
}

static struct lane *place_in_order(const struct enqueue *enqueue, struct queue_order *queue, bool *clear)
{
    struct lane *lane = &order.lanes[queue->lane];
    if (lane->queue != enqueue->queue->object.number) {
        if (!(lane = take_any_lane(enqueue->queue->object.number)))
            return NULL;
        queue->lane = lane - order.lanes;
    }
    *clear = add_wait_list(enqueue, &lane->before, lane);
    lane->newest++;
    return lane;
}

static struct lane *place_out_of_order(const struct enqueue *enqueue, struct queue_order *queue, bool *clear)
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
        return NULL;
    lane->before = before;
    lane->newest++;
    if (enqueue->kind == COMMAND_BARRIER)
        vector_clock_add(&queue->barrier, newest_of(lane), before);
    return lane;
}

bool order_add(const struct enqueue *enqueue, struct ordered_command *command)
{
    struct queue_order *queue = order.lost ? NULL : order_of_queue(&enqueue->queue->object);
    bool clear = true;
    struct lane *lane = !queue                     ? NULL
                        : enqueue->queue->in_order ? place_in_order(enqueue, queue, &clear)
                                                   : place_out_of_order(enqueue, queue, &clear);
    if (!lane) {
        order.lost = true;
        return false;
    }
    lane->serial = ++order.serial;
    const struct launch *launch = enqueue->launch;
    *command = (struct ordered_command){.stamp = newest_of(lane),
                                        .serial = order.serial,
                                        .queue = lane->queue,
                                        .launch = launch ? launch->number : 0,
                                        .call = enqueue->call,
                                        .stack = enqueue->stack,
                                        .signature = launch ? launch->kernel->signature : NULL,
                                        .thread = thread_number(),
                                        .gives_event = enqueue->gives_event};
    if (!clear || enqueue->hides_order)
        order_note_unclear(command->stamp);
    return true;
}
