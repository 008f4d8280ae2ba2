#include "unit.h"

#include "blame/verdict.h"

static const struct inquiry answered = {.answered = true}, silent = {0}, crashed = {true, true};

/* An in-order queue whose oldest unfinished command is a launch. */
static struct pending *add_queue(struct evidence *evidence, uint64_t sequence, enum progress progress)
{
    struct pending *pending = &evidence->queues[evidence->count++];
    *pending = (struct pending){.progress = progress, .in_order = true, .oldest = sequence};
    pending->command.kind = COMMAND_LAUNCH;
    pending->command.position = (struct position){evidence->count, sequence};
    return pending;
}

static void assert_blames(const struct evidence *evidence, struct inquiry inquiry,
                          const struct pending *culprit, unsigned doubts)
{
    struct verdict verdict = verdict_from(evidence, inquiry);
    assert_true(verdict.dead);
    assert_int_equal(verdict.count, 1);
    assert_ptr_equal(verdict.suspects[0], culprit);
    assert_int_equal(verdict.doubts, doubts);
    assert_int_equal(verdict.certainty, doubts ? CERTAINTY_LIKELY : CERTAINTY_PROVEN);
}

TEST(a_healthy_device_blames_no_one)
{
    struct evidence evidence = {0};
    assert_false(verdict_from(&evidence, answered).dead);
    add_queue(&evidence, 1, PROGRESS_RUNNING);
    add_queue(&evidence, 2, PROGRESS_UNKNOWN);
    struct verdict verdict = verdict_from(&evidence, answered);
    assert_false(verdict.dead);
    assert_int_equal(verdict.count, 0);
}

TEST(the_first_failure_of_the_only_queue_is_proven)
{
    struct evidence evidence = {0};
    struct pending *failed = add_queue(&evidence, 5, PROGRESS_FAILED);
    failed->followers = 6000;
    assert_blames(&evidence, answered, failed, 0);
}

TEST(failures_on_two_queues_are_candidates_oldest_first)
{
    struct evidence evidence = {0};
    const struct pending *newer = add_queue(&evidence, 9, PROGRESS_FAILED);
    const struct pending *older = add_queue(&evidence, 4, PROGRESS_FAILED);
    struct verdict verdict = verdict_from(&evidence, answered);
    assert_int_equal(verdict.certainty, CERTAINTY_CANDIDATES);
    assert_true(verdict.count == 2 && verdict.suspects[0] == older && verdict.suspects[1] == newer);
}

TEST(only_a_gate_that_is_surely_closed_clears_a_launch)
{
    struct evidence evidence = {0};
    const struct pending *running = add_queue(&evidence, 1, PROGRESS_FAILED);
    struct pending *blocked = add_queue(&evidence, 2, PROGRESS_UNKNOWN);
    blocked->blockers = BLOCKED;
    assert_blames(&evidence, answered, running, 0);
    blocked->blockers = MAYBE_BLOCKED;
    assert_int_equal(verdict_from(&evidence, answered).count, 2);
}

TEST(a_launch_that_waits_for_the_failed_one_never_started)
{
    struct evidence evidence = {0};
    const struct pending *first = add_queue(&evidence, 3, PROGRESS_FAILED);
    struct pending *waiting = add_queue(&evidence, 7, PROGRESS_FAILED);
    waiting->command.after = first->command.position;
    assert_blames(&evidence, answered, first, 0);
    waiting->command.after.sequence = 2;
    assert_int_equal(verdict_from(&evidence, answered).count, 2);
}

TEST(a_younger_queues_wait_misleads_unless_it_has_a_mark)
{
    struct evidence evidence = {0};
    add_queue(&evidence, 1, PROGRESS_UNKNOWN)->blockers = BLOCKED;
    struct pending *younger = add_queue(&evidence, 2, PROGRESS_FAILED);
    younger->followers = 3;
    assert_blames(&evidence, answered, younger, DOUBT_FOLLOWERS);
    younger->marked = true;
    assert_blames(&evidence, answered, younger, 0);
}

TEST(a_driver_that_stops_answering_proves_nothing)
{
    struct evidence evidence = {0};
    const struct pending *last_seen = add_queue(&evidence, 1, PROGRESS_SUBMITTED);
    assert_blames(&evidence, silent, last_seen, DOUBT_NO_ANSWER);
}

TEST(each_blind_spot_is_a_doubt)
{
    struct evidence evidence = {0};
    struct pending *failed = add_queue(&evidence, 1, PROGRESS_FAILED), plain = *failed;
    failed->rivals = 1;
    assert_blames(&evidence, answered, failed, DOUBT_RIVALS);
    *failed = plain;
    failed->skipped = 1;
    assert_blames(&evidence, answered, failed, DOUBT_HISTORY);
    *failed = plain;
    failed->behind_transfer = true;
    assert_blames(&evidence, answered, failed, DOUBT_TRANSFER);
    *failed = plain;
    failed->command.kind = COMMAND_OPAQUE;
    assert_blames(&evidence, answered, failed, DOUBT_UNSEEN);
    *failed = plain;
    evidence.incomplete = true;
    evidence.skipped = 1;
    assert_blames(&evidence, answered, failed, DOUBT_UNSEEN | DOUBT_HISTORY);
}

TEST(a_transfer_is_blamed_only_when_no_kernel_can_be)
{
    struct evidence evidence = {0};
    struct pending *transfer = add_queue(&evidence, 1, PROGRESS_FAILED);
    transfer->command.kind = COMMAND_TRANSFER;
    assert_blames(&evidence, answered, transfer, DOUBT_TRANSFER);
    const struct pending *launch = add_queue(&evidence, 2, PROGRESS_FAILED);
    assert_blames(&evidence, answered, launch, DOUBT_TRANSFER);
}

TEST(a_crash_is_put_down_to_what_was_running)
{
    struct evidence evidence = {0};
    struct verdict nothing = verdict_from(&evidence, crashed);
    assert_true(nothing.dead && nothing.count == 0);
    add_queue(&evidence, 1, PROGRESS_QUEUED);
    struct pending *running = add_queue(&evidence, 2, PROGRESS_RUNNING);
    running->followers = 10;
    assert_blames(&evidence, crashed, running, 0);
}

TEST(every_queue_can_be_a_suspect)
{
    struct evidence evidence = {0};
    for (unsigned i = 0; i < EVIDENCE_MOST_QUEUES; i++)
        add_queue(&evidence, 1 + i * 7 % EVIDENCE_MOST_QUEUES, PROGRESS_FAILED);
    struct verdict verdict = verdict_from(&evidence, answered);
    assert_int_equal(verdict.count, EVIDENCE_MOST_QUEUES);
    for (unsigned i = 0; i < verdict.count; i++)
        assert_int_equal(verdict.suspects[i]->command.position.sequence, i + 1);
}
