#include "unit.h"

#include "history/history.h"

static struct user_event *user_event(void)
{
    struct user_event *event = unit_alloc(sizeof *event);
    blockers_note_unset(event);
    return event;
}

static struct blockers behind(const struct user_event *event)
{
    return (struct blockers){event->number, event->number};
}

TEST(no_blocker_blocks_nothing)
{
    assert_int_equal(block_state((struct blockers){0}), NOT_BLOCKED);
    assert_int_equal(blockers_unknown().last, 0);
}

TEST(a_blocker_is_set_once)
{
    struct user_event *event = user_event();
    assert_int_equal(block_state(behind(event)), BLOCKED);
    assert_int_equal(blockers_unset_count, 1);
    blockers_note_set(event, false);
    blockers_note_set(event, true);
    assert_int_equal(block_state(behind(event)), NOT_BLOCKED);
    assert_int_equal(blockers_unset_count, 0);
}

TEST(joined_blockers_open_with_the_last_event_in_either_order)
{
    for (int first = 0; first < 2; first++) {
        struct user_event *events[] = {user_event(), user_event()};
        struct blockers both = blockers_join(behind(events[1]), behind(events[0]));
        blockers_note_set(events[first], false);
        assert_int_equal(block_state(both), BLOCKED);
        blockers_note_set(events[!first], false);
        assert_int_equal(block_state(both), NOT_BLOCKED);
    }
}

TEST(an_event_between_the_ends_leaves_it_unsure)
{
    struct user_event *before = user_event(), *low = user_event(), *between = user_event(),
                      *high = user_event();
    struct user_event *after = user_event();
    struct blockers blockers = blockers_join(behind(low), behind(high));
    blockers_note_set(low, false);
    blockers_note_set(high, false);
    assert_int_equal(block_state(blockers), MAYBE_BLOCKED);
    blockers_note_set(between, false);
    assert_int_equal(block_state(blockers), NOT_BLOCKED);
    blockers_note_set(before, false);
    blockers_note_set(after, false);
}

TEST(joining_drops_a_blocker_that_is_open)
{
    struct user_event *done = user_event(), *unset = user_event();
    blockers_note_set(done, false);
    struct blockers one = blockers_join(behind(done), behind(unset));
    struct blockers other = blockers_join(behind(unset), behind(done));
    struct blockers wanted = behind(unset);
    assert_memory_equal(&one, &wanted, sizeof one);
    assert_memory_equal(&other, &wanted, sizeof other);
    blockers_note_set(unset, false);
    assert_int_equal(blockers_join(one, other).last, 0);
}

TEST(an_unknown_event_may_wait_for_any_earlier_one)
{
    struct user_event *earlier = user_event();
    struct blockers blockers = blockers_unknown();
    struct user_event *later = user_event();
    assert_int_equal(block_state(blockers), MAYBE_BLOCKED);
    blockers_note_set(earlier, false);
    assert_int_equal(block_state(blockers), NOT_BLOCKED);
    blockers_note_set(later, false);
}

TEST(an_error_cancels_only_its_own_blocker)
{
    struct user_event *failed = user_event(), *fine = user_event();
    blockers_note_set(failed, true);
    blockers_note_set(fine, false);
    assert_int_equal(block_state(behind(failed)), CANCELLED);
    assert_int_equal(block_state(behind(fine)), NOT_BLOCKED);
}

TEST(an_event_that_is_released_unset_goes_on_blocking)
{
    struct event *event = object_new(KIND_EVENT, sizeof *event, unit_alloc(1), NULL);
    history_note_unset(event);
    assert_true(object_publish(&event->object, "clCreateUserEvent", NULL));
    struct blockers blockers = event->position.blockers;
    object_release(&event->object, &(struct here){.stack = unit_stack("main", 1, NULL)});
    assert_int_equal(block_state(blockers), BLOCKED);
    history_note_set(event, false);
}
