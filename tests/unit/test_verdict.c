#include "unit.h"

#include "blame/verdict.h"
#include "common/phrase.h"

#include <inttypes.h>

enum { MOST = 200 };

static const struct inquiry answered = {.answered = true}, silent = {0},
                            crashed = {true, .crash = CRASHED_IN_KERNEL},
                            aborted = {.crash = ABORTED_ON_DRIVER_THREAD};
static struct device device;
static struct pending commands[MOST];
static size_t count;
static bool incomplete;

static void use_driver(const char *platform, bool is_cpu)
{
    device = (struct device){.is_cpu = is_cpu,
                             .traits = traits_of(platform, is_cpu, strcmp(platform, "NVIDIA") == 0)};
    count = 0;
    incomplete = false;
}

/* Launches are numbered from 1. Each follows all earlier ones of its queue. */
static struct pending *add(uint64_t queue, enum progress progress)
{
    struct pending *pending = &commands[count++];
    *pending = (struct pending){.device = &device, .progress = progress, .in_order = true};
    pending->command = (struct command_facts){COMMAND_LAUNCH, .position = {queue, count, count - 1},
                                              .enqueued_after = count - 1};
    pending->wait_failed = progress == PROGRESS_FAILED;
    return pending;
}

static struct pending *out_of_order(struct pending *pending)
{
    pending->in_order = false;
    pending->command.position.follows = 0;
    return pending;
}

static struct verdict judge(struct inquiry inquiry)
{
    struct evidence *evidence = unit_alloc(sizeof *evidence + sizeof commands);
    *evidence = (struct evidence){.incomplete = incomplete, .count = count};
    memcpy(evidence->commands, commands, sizeof commands);
    return verdict_from(evidence, inquiry);
}

/* `suspects` lists their numbers, as in "2 3". */
static void assert_blames(struct inquiry inquiry, const char *suspects, unsigned doubts)
{
    struct verdict verdict = judge(inquiry);
    struct strbuf found = {0};
    for (size_t i = 0; i < verdict.count; i++)
        strbuf_printf(&found, "%s%" PRIu64, i ? " " : "", verdict.suspects[i].command.position.sequence);
    assert_true(verdict.dead);
    assert_string_equal(unit_take(&found), suspects);
    assert_int_equal(verdict.doubts, doubts);
    assert_int_equal(verdict.certainty, verdict.count > 1 ? CERTAINTY_CANDIDATES
                                        : doubts          ? CERTAINTY_LIKELY
                                                          : CERTAINTY_PROVEN);
}

TEST(a_healthy_device_blames_no_one)
{
    use_driver("NVIDIA", false);
    assert_false(judge(answered).dead);
    add(1, PROGRESS_RUNNING);
    add(2, PROGRESS_UNKNOWN);
    add(3, PROGRESS_REFUSED)->wait_failed = true;
    assert_false(judge(answered).dead);
    assert_int_equal(judge(answered).count, 0);
}

TEST(the_first_failed_wait_of_the_only_queue_is_proven)
{
    use_driver("NVIDIA", false);
    while (count < MOST)
        add(1, PROGRESS_FAILED);
    assert_blames(answered, "1", 0);
}

TEST(failures_on_two_queues_are_candidates_oldest_first)
{
    use_driver("NVIDIA", false);
    add(2, PROGRESS_FAILED);
    add(1, PROGRESS_FAILED);
    assert_blames(answered, "1 2", 0);
}

TEST(only_a_user_event_that_is_surely_in_the_way_clears_a_launch)
{
    use_driver("NVIDIA", false);
    add(1, PROGRESS_FAILED);
    struct pending *blocked = add(2, PROGRESS_UNKNOWN);
    blocked->blockers = BLOCKED;
    assert_blames(answered, "1", 0);
    blocked->blockers = MAYBE_BLOCKED;
    assert_blames(answered, "1 2", 0);
}

TEST(a_launch_that_waits_for_the_failed_one_never_started)
{
    use_driver("NVIDIA", false);
    count = 2;
    commands[0] = commands[1] = (struct pending){.device = &device, .mark = MARK_LANDED};
    const struct pending *first = add(1, PROGRESS_FAILED);
    struct pending *waiting = add(2, PROGRESS_FAILED);
    waiting->command.after = first->command.position;
    assert_blames(answered, "3", 0);
    waiting->command.after = (struct position){1, 2, 1};
    assert_blames(answered, "3 4", 0);
}

TEST(a_younger_queues_wait_misleads_unless_it_has_a_mark)
{
    use_driver("NVIDIA", false);
    add(1, PROGRESS_UNKNOWN)->blockers = BLOCKED;
    struct pending *younger = add(2, PROGRESS_FAILED), *next = add(2, PROGRESS_FAILED);
    add(2, PROGRESS_FAILED);
    assert_blames(answered, "2 3 4", 0);
    younger->mark = MARK_LANDED;
    next->mark = MARK_MISSING;
    assert_blames(answered, "3", 0);
}

TEST(a_wait_beside_a_user_event_misleads_too)
{
    use_driver("NVIDIA", false);
    add(1, PROGRESS_FAILED)->beside_user_event = true;
    add(1, PROGRESS_FAILED);
    assert_blames(answered, "1 2", 0);
}

TEST(only_nvidia_keeps_an_out_of_order_queue_in_order)
{
    use_driver("NVIDIA", false);
    out_of_order(add(1, PROGRESS_FAILED));
    out_of_order(add(1, PROGRESS_FAILED));
    assert_blames(answered, "1", 0);
    use_driver("Portable Computing Language", true);
    out_of_order(add(1, PROGRESS_RUNNING));
    out_of_order(add(1, PROGRESS_RUNNING));
    out_of_order(add(1, PROGRESS_SUBMITTED));
    assert_blames(crashed, "1 2", 0);
}

TEST(a_failed_status_says_nothing_of_order_where_events_end_in_batches)
{
    const char *platforms[] = {"rusticl", "Intel(R) OpenCL Graphics"};
    for (size_t i = 0; i < COUNT_OF(platforms); i++) {
        use_driver(platforms[i], false);
        for (int launch = 0; launch < 3; launch++)
            add(1, PROGRESS_FAILED);
        assert_blames(answered, "1 2 3", 0);
    }
}

TEST(marks_name_the_launch_that_made_the_driver_abort)
{
    use_driver("AMD Accelerated Parallel Processing", false);
    add(1, PROGRESS_SUBMITTED)->mark = MARK_LANDED;
    struct pending *guilty = add(1, PROGRESS_SUBMITTED);
    guilty->mark = add(1, PROGRESS_SUBMITTED)->mark = MARK_MISSING;
    assert_blames(aborted, "2", 0);
    /* Its mark may be all that was left to do, so what waits for its event may have started. */
    add(2, PROGRESS_SUBMITTED)->command.after = guilty->command.position;
    assert_blames(aborted, "2 4", 0);
    assert_int_equal(judge(crashed).count, 0);
}

TEST(an_unknown_driver_proves_nothing_without_sync)
{
    use_driver("Acme", false);
    add(1, PROGRESS_FAILED);
    assert_blames(answered, "1", DOUBT_UNKNOWN_DRIVER);
    assert_blames((struct inquiry){.answered = true, .serial = true}, "1", 0);
    add(1, PROGRESS_QUEUED);
    assert_blames(answered, "1 2", DOUBT_UNKNOWN_DRIVER);
}

TEST(a_driver_that_stops_answering_proves_nothing)
{
    use_driver("NVIDIA", false);
    add(1, PROGRESS_SUBMITTED);
    assert_blames(silent, "1", DOUBT_NO_ANSWER);
}

TEST(each_blind_spot_is_a_doubt)
{
    use_driver("NVIDIA", false);
    struct pending *failed = add(1, PROGRESS_FAILED), *not_kept = add(1, PROGRESS_UNKNOWN);
    not_kept->skipped = 5;
    assert_blames(answered, "1", 0);
    not_kept->command.position.queue = 2;
    assert_blames(answered, "1", DOUBT_HISTORY);
    incomplete = true;
    assert_blames(answered, "1", DOUBT_UNSEEN | DOUBT_HISTORY);
    incomplete = false;
    count = 1;
    failed->command.kind = COMMAND_OPAQUE;
    assert_blames(answered, "1", DOUBT_UNSEEN);
}

TEST(a_transfer_is_blamed_only_when_no_kernel_can_be)
{
    use_driver("NVIDIA", false);
    add(1, PROGRESS_FAILED)->command.kind = COMMAND_TRANSFER;
    assert_blames(answered, "1", DOUBT_TRANSFER);
    struct pending *launch = add(2, PROGRESS_FAILED);
    assert_blames(answered, "2", DOUBT_TRANSFER);
    launch->command.position.queue = 1;
    assert_blames(answered, "2", DOUBT_TRANSFER);
}

TEST(a_crash_is_put_down_to_what_was_running)
{
    use_driver("Portable Computing Language", true);
    assert_true(judge(crashed).dead && judge(crashed).count == 0);
    add(1, PROGRESS_QUEUED);
    add(2, PROGRESS_RUNNING);
    add(2, PROGRESS_UNKNOWN);
    assert_blames(crashed, "2", 0);
    assert_blames((struct inquiry){true, .crash = CRASHED_IN_DRIVER}, "2", DOUBT_DRIVER_CODE);
    assert_blames((struct inquiry){.crash = CRASHED_IN_KERNEL}, "1 2 3", 0);
}

TEST(every_queue_can_be_a_suspect)
{
    use_driver("NVIDIA", false);
    while (count < MOST)
        add(1 + count * 7 % MOST, PROGRESS_FAILED);
    struct verdict verdict = judge(answered);
    assert_int_equal(verdict.count, MOST);
    for (size_t i = 0; i < verdict.count; i++)
        assert_int_equal(verdict.suspects[i].command.position.sequence, i + 1);
}
