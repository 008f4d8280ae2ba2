#include "model/event.h"

atomic_uint event_unset_count;

static struct lock lock;
static struct event *newest_unset;
static uint64_t user_events;
static uint64_t failures[64], failure_count;

struct event *event_new(struct object *parent, cl_event handle)
{
    return object_new(KIND_EVENT, sizeof(struct event), handle, parent);
}

/* An event that is released unset blocks its commands for ever, so it stays on the list. */
void event_note_unset(struct event *event)
{
    object_pin(&event->object);
    lock_take(&lock);
    user_events++;
    event->position.blockers = (struct blockers){user_events, user_events};
    event->unset = true;
    event->older = newest_unset;
    if (newest_unset)
        newest_unset->newer = event;
    newest_unset = event;
    event_unset_count++;
    lock_drop(&lock);
}

void event_note_untracked(void)
{
    static struct event stand_in;
    static atomic_bool noted;
    if (!atomic_exchange(&noted, true))
        event_note_unset(&stand_in);
}

void event_note_set(struct event *event, bool failed)
{
    lock_take(&lock);
    bool was_unset = event->unset;
    if (was_unset) {
        event->unset = false;
        if (event->older)
            event->older->newer = event->newer;
        *(event->newer ? &event->newer->older : &newest_unset) = event->older;
        if (failed)
            failures[failure_count++ % COUNT_OF(failures)] = event->position.blockers.first;
        event_unset_count--;
    }
    lock_drop(&lock);
    if (was_unset)
        object_unpin(&event->object);
}

enum block_state block_state(struct blockers blockers)
{
    enum block_state state = NOT_BLOCKED;
    if (!blockers.last)
        return state;
    lock_take(&lock);
    for (const struct event *event = newest_unset; event && state != BLOCKED; event = event->older) {
        uint64_t number = event->position.blockers.first;
        if (number < blockers.first)
            break;
        if (number <= blockers.last)
            state = number == blockers.first || number == blockers.last ? BLOCKED : MAYBE_BLOCKED;
    }
    for (size_t i = 0; state == NOT_BLOCKED && i < COUNT_OF(failures) && i < failure_count; i++)
        if (failures[i] && failures[i] >= blockers.first && failures[i] <= blockers.last)
            state = CANCELLED;
    lock_drop(&lock);
    return state;
}

struct blockers blockers_join(struct blockers one, struct blockers other)
{
    if (block_state(one) == NOT_BLOCKED)
        one = (struct blockers){0};
    if (block_state(other) == NOT_BLOCKED)
        return one;
    if (!one.last)
        return other;
    return (struct blockers){one.first < other.first ? one.first : other.first,
                             one.last > other.last ? one.last : other.last};
}

/* The ends are numbers that no event has yet, so that the gate is never surely closed. */
struct blockers blockers_unknown(void)
{
    if (!event_unset_count)
        return (struct blockers){0};
    lock_take(&lock);
    struct blockers blockers = {0, ++user_events};
    lock_drop(&lock);
    return blockers;
}
