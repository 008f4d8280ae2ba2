#include "unit.h"

#include "model/event.h"

static struct event *user_event(void)
{
    struct event *event = event_new(NULL, unit_alloc(1));
    event_note_unset(event);
    assert_true(object_publish(&event->object, "clCreateUserEvent", NULL));
    return event;
}

TEST(no_blocker_blocks_nothing)
{
    assert_int_equal(block_state((struct blockers){0}), NOT_BLOCKED);
    assert_int_equal(blockers_unknown().last, 0);
}

TEST(a_blocker_is_set_once)
{
    struct event *event = user_event();
    assert_int_equal(block_state(event->position.blockers), BLOCKED);
    assert_int_equal(event_unset_count, 1);
    event_note_set(event, false);
    event_note_set(event, true);
    assert_int_equal(block_state(event->position.blockers), NOT_BLOCKED);
    assert_int_equal(event_unset_count, 0);
}

TEST(joined_blockers_open_with_the_last_event_in_either_order)
{
    for (int first = 0; first < 2; first++) {
        struct event *events[] = {user_event(), user_event()};
        struct blockers both = blockers_join(events[1]->position.blockers, events[0]->position.blockers);
        event_note_set(events[first], false);
        assert_int_equal(block_state(both), BLOCKED);
        event_note_set(events[!first], false);
        assert_int_equal(block_state(both), NOT_BLOCKED);
    }
}

TEST(an_event_between_the_ends_leaves_it_unsure)
{
    struct event *before = user_event(), *low = user_event(), *between = user_event(), *high = user_event();
    struct event *after = user_event();
    struct blockers blockers = blockers_join(low->position.blockers, high->position.blockers);
    event_note_set(low, false);
    event_note_set(high, false);
    assert_int_equal(block_state(blockers), MAYBE_BLOCKED);
    event_note_set(between, false);
    assert_int_equal(block_state(blockers), NOT_BLOCKED);
    event_note_set(before, false);
    event_note_set(after, false);
}

TEST(joining_drops_a_blocker_that_is_open)
{
    struct event *done = user_event(), *unset = user_event();
    event_note_set(done, false);
    struct blockers one = blockers_join(done->position.blockers, unset->position.blockers);
    struct blockers other = blockers_join(unset->position.blockers, done->position.blockers);
    assert_memory_equal(&one, &unset->position.blockers, sizeof one);
    assert_memory_equal(&other, &unset->position.blockers, sizeof other);
    event_note_set(unset, false);
    assert_int_equal(blockers_join(one, other).last, 0);
}

TEST(an_unknown_event_may_wait_for_any_earlier_one)
{
    struct event *earlier = user_event();
    struct blockers blockers = blockers_unknown();
    struct event *later = user_event();
    assert_int_equal(block_state(blockers), MAYBE_BLOCKED);
    event_note_set(earlier, false);
    assert_int_equal(block_state(blockers), NOT_BLOCKED);
    event_note_set(later, false);
}

TEST(an_error_cancels_only_its_own_blocker)
{
    struct event *failed = user_event(), *fine = user_event();
    event_note_set(failed, true);
    event_note_set(fine, false);
    assert_int_equal(block_state(failed->position.blockers), CANCELLED);
    assert_int_equal(block_state(fine->position.blockers), NOT_BLOCKED);
}

TEST(an_event_that_is_released_unset_stays_closed)
{
    struct event *event = user_event();
    struct blockers blockers = event->position.blockers;
    object_release(&event->object, &(struct here){.stack = unit_stack("main", 1, NULL)});
    assert_int_equal(block_state(blockers), BLOCKED);
    event_note_set(event, false);
}
