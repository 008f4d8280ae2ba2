#include "model/event.h"

atomic_uint event_closed_gates;

static struct lock lock;
static struct event *newest_unset;
static uint64_t user_events;
static uint64_t failures[64], failure_count;

struct event *event_new(struct object *parent, cl_event handle)
{
    return object_new(KIND_EVENT, sizeof(struct event), handle, parent);
}

/* An event that is released unset blocks its commands for ever, so it stays on the list. */
void event_close_gate(struct event *event)
{
    object_pin(&event->object);
    lock_take(&lock);
    user_events++;
    event->ticket.gate = (struct gate){user_events, user_events};
    event->unset = true;
    event->older = newest_unset;
    if (newest_unset)
        newest_unset->newer = event;
    newest_unset = event;
    event_closed_gates++;
    lock_drop(&lock);
}

void event_note_untracked(void)
{
    static struct event stand_in;
    static atomic_bool noted;
    if (!atomic_exchange(&noted, true))
        event_close_gate(&stand_in);
}

void event_open_gate(struct event *event, bool failed)
{
    lock_take(&lock);
    bool was_unset = event->unset;
    if (was_unset) {
        event->unset = false;
        if (event->older)
            event->older->newer = event->newer;
        *(event->newer ? &event->newer->older : &newest_unset) = event->older;
        if (failed)
            failures[failure_count++ % COUNT_OF(failures)] = event->ticket.gate.first;
        event_closed_gates--;
    }
    lock_drop(&lock);
    if (was_unset)
        object_unpin(&event->object);
}

enum gate_state gate_state(struct gate gate)
{
    enum gate_state state = GATE_OPEN;
    if (!gate.last)
        return state;
    lock_take(&lock);
    for (const struct event *event = newest_unset; event && state != GATE_CLOSED; event = event->older) {
        uint64_t number = event->ticket.gate.first;
        if (number < gate.first)
            break;
        if (number <= gate.last)
            state = number == gate.first || number == gate.last ? GATE_CLOSED : GATE_UNSURE;
    }
    for (size_t i = 0; state == GATE_OPEN && i < COUNT_OF(failures) && i < failure_count; i++)
        if (failures[i] && failures[i] >= gate.first && failures[i] <= gate.last)
            state = GATE_CANCELLED;
    lock_drop(&lock);
    return state;
}

struct gate gate_join(struct gate one, struct gate other)
{
    if (gate_state(one) == GATE_OPEN)
        one = (struct gate){0};
    if (gate_state(other) == GATE_OPEN)
        return one;
    if (!one.last)
        return other;
    return (struct gate){one.first < other.first ? one.first : other.first,
                         one.last > other.last ? one.last : other.last};
}

/* The ends are numbers that no event has yet, so that the gate is never surely closed. */
struct gate gate_unknown(void)
{
    if (!event_closed_gates)
        return (struct gate){0};
    lock_take(&lock);
    struct gate gate = {0, ++user_events};
    lock_drop(&lock);
    return gate;
}
