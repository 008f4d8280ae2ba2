#include "hazard/held.h"

#include "common/heap.h"

enum { MOST_HELD = 4096 };

struct held_command {
    struct held_command *next;
    struct ordered_command command;
    struct vector_clock *before;
    unsigned event_count, touch_count;
    struct event_order **events; /* the user events in its own wait list; they lie behind the touches */
    struct held_touch {
        struct storage *storage;
        struct touch touch;
    } touches[];
};

static struct {
    struct held_command *first, *last;
} of_lane[ORDER_MOST_LANES];
unsigned held_count;

static bool follows_held(const struct vector_clock *before, unsigned own_lane)
{
    for (unsigned lane = 0; before && lane < before->count; lane++)
        if (lane != own_lane && held_is_waiting((struct stamp){before->ticks[lane], lane}))
            return true;
    return false;
}

/* Counts the unset user events of the wait list, and lists up to `room` of them. */
static unsigned find_unset(const struct enqueue *enqueue, struct event_order **found, unsigned room)
{
    unsigned count = 0;
    for (cl_uint i = 0; enqueue->wait_list && !enqueue->waits_unknown && i < enqueue->wait_count; i++) {
        struct event_order *event =
            order_of_user_event(object_find(enqueue->wait_list[i], KIND_BIT(KIND_EVENT)));
        if (event && event->unset && count++ < room) {
            found[count - 1] = event;
            event->users++;
        }
    }
    return count;
}

struct held_command *held_add(const struct enqueue *enqueue, const struct ordered_command *command,
                              unsigned touches)
{
    unsigned index = command->stamp.lane, events = enqueue->wait_count ? find_unset(enqueue, NULL, 0) : 0;
    struct lane *lane = &order.lanes[index];
    if (!events && !(held_count && (lane->first_held || follows_held(lane->before, index))))
        return NULL;
    size_t size = sizeof(struct held_command) + touches * sizeof(struct held_touch);
    struct held_command *held = held_count < MOST_HELD ? heap_alloc(size + events * sizeof(void *)) : NULL;
    if (!held) {
        order_note_unclear(command->stamp);
        return NULL;
    }
    held->command = *command;
    held->before = vector_clock_share(lane->before);
    held->events = (struct event_order **)((char *)held + size);
    unsigned listed = find_unset(enqueue, held->events, events);
    held->event_count = listed < events ? listed : events;
    *(lane->first_held ? &of_lane[index].last->next : &of_lane[index].first) = held;
    of_lane[index].last = held;
    lane->first_held = of_lane[index].first->command.stamp.tick;
    held_count++;
    return held;
}

void held_add_touch(struct held_command *held, struct storage *storage, const struct touch *touch)
{
    storage->users++;
    held->touches[held->touch_count++] = (struct held_touch){storage, *touch};
}

static void drop_touches(struct held_command *held)
{
    while (held->touch_count)
        storage_drop(held->touches[--held->touch_count].storage);
}

/* It stays in its lane, since it may be all that holds back those behind it. */
void held_withdraw(struct stamp stamp)
{
    for (struct held_command *held = of_lane[stamp.lane].first; held; held = held->next)
        if (held->command.stamp.tick == stamp.tick)
            drop_touches(held);
}

static bool can_start(struct held_command *held)
{
    while (held->event_count && !held->events[held->event_count - 1]->unset)
        order_drop_event(held->events[--held->event_count]);
    return !held->event_count && !follows_held(held->before, held->command.stamp.lane);
}

static void start(struct held_command *held, struct race **races)
{
    unsigned lane = held->command.stamp.lane;
    struct race *race = NULL;
    for (unsigned i = 0;
         i < held->touch_count && !order.unclear_lanes && !order_is_settled(held->command.stamp); i++)
        storage_use(held->touches[i].storage, &held->command, held->before, &held->touches[i].touch, &race);
    if (race) {
        race->next = *races;
        *races = race;
    }
    of_lane[lane].first = held->next;
    order.lanes[lane].first_held = held->next ? held->next->command.stamp.tick : 0;
    held_count--;
    drop_touches(held);
    vector_clock_drop(held->before);
    heap_free(held);
}

void held_release(struct race **races)
{
    for (bool moved = held_count; moved;) {
        moved = false;
        for (unsigned lane = 0; lane < order.lane_count; lane++)
            for (; of_lane[lane].first && can_start(of_lane[lane].first); moved = true)
                start(of_lane[lane].first, races);
    }
}
