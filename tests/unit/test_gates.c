#include "unit.h"

#include "model/event.h"

static struct event *user_event(void)
{
    struct event *event = event_new(NULL, unit_alloc(1));
    event_close_gate(event);
    assert_true(object_publish(&event->object, "clCreateUserEvent", NULL));
    return event;
}

TEST(no_gate_is_open)
{
    assert_int_equal(gate_state((struct gate){0}), GATE_OPEN);
    assert_int_equal(gate_unknown().last, 0);
}

TEST(a_gate_opens_once)
{
    struct event *event = user_event();
    assert_int_equal(gate_state(event->ticket.gate), GATE_CLOSED);
    assert_int_equal(event_closed_gates, 1);
    event_open_gate(event, false);
    event_open_gate(event, true);
    assert_int_equal(gate_state(event->ticket.gate), GATE_OPEN);
    assert_int_equal(event_closed_gates, 0);
}

TEST(joined_gates_open_with_the_last_event_in_either_order)
{
    for (int first = 0; first < 2; first++) {
        struct event *events[] = {user_event(), user_event()};
        struct gate both = gate_join(events[1]->ticket.gate, events[0]->ticket.gate);
        event_open_gate(events[first], false);
        assert_int_equal(gate_state(both), GATE_CLOSED);
        event_open_gate(events[!first], false);
        assert_int_equal(gate_state(both), GATE_OPEN);
    }
}

TEST(an_event_between_the_ends_leaves_it_unsure)
{
    struct event *before = user_event(), *low = user_event(), *between = user_event(), *high = user_event();
    struct event *after = user_event();
    struct gate gate = gate_join(low->ticket.gate, high->ticket.gate);
    event_open_gate(low, false);
    event_open_gate(high, false);
    assert_int_equal(gate_state(gate), GATE_UNSURE);
    event_open_gate(between, false);
    assert_int_equal(gate_state(gate), GATE_OPEN);
    event_open_gate(before, false);
    event_open_gate(after, false);
}

TEST(joining_drops_a_gate_that_is_open)
{
    struct event *done = user_event(), *unset = user_event();
    event_open_gate(done, false);
    struct gate one = gate_join(done->ticket.gate, unset->ticket.gate);
    struct gate other = gate_join(unset->ticket.gate, done->ticket.gate);
    assert_memory_equal(&one, &unset->ticket.gate, sizeof one);
    assert_memory_equal(&other, &unset->ticket.gate, sizeof other);
    event_open_gate(unset, false);
    assert_int_equal(gate_join(one, other).last, 0);
}

TEST(an_unknown_event_may_wait_for_any_earlier_one)
{
    struct event *earlier = user_event();
    struct gate gate = gate_unknown();
    struct event *later = user_event();
    assert_int_equal(gate_state(gate), GATE_UNSURE);
    event_open_gate(earlier, false);
    assert_int_equal(gate_state(gate), GATE_OPEN);
    event_open_gate(later, false);
}

TEST(an_error_cancels_only_its_own_gate)
{
    struct event *failed = user_event(), *fine = user_event();
    event_open_gate(failed, true);
    event_open_gate(fine, false);
    assert_int_equal(gate_state(failed->ticket.gate), GATE_CANCELLED);
    assert_int_equal(gate_state(fine->ticket.gate), GATE_OPEN);
}

TEST(an_event_that_is_released_unset_stays_closed)
{
    struct event *event = user_event();
    struct gate gate = event->ticket.gate;
    object_release(&event->object, &(struct here){.stack = unit_stack("main", 1, NULL)});
    assert_int_equal(gate_state(gate), GATE_CLOSED);
    event_open_gate(event, false);
}
