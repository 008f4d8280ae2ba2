#include "unit.h"

#include "base/thread.h"
#include "base/turn.h"
#include "common/clock.h"
#include "common/phrase.h"
#include "common/text_file.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FOR_EVER (3600 * SECOND)

static struct lock lock;
static struct turn turn;
static atomic_int waiter;
static atomic_bool got_through;

static long system_call_of(int thread)
{
    struct strbuf state = {0};
    text_file_read_raw(&state, phrase_printf("/proc/self/task/%d/syscall", thread).string);
    return strtol(unit_take(&state), NULL, 10);
}

/* Returns once the new thread is asleep in the kernel, which one that polls never is. */
static pthread_t start_waiter(void *(*body)(void *))
{
    pthread_t thread;
    waiter = 0;
    got_through = false;
    assert_int_equal(pthread_create(&thread, NULL, body, NULL), 0);
    while (!got_through && (!waiter || system_call_of(waiter) != SYS_futex))
        clock_sleep(MILLISECOND);
    assert_false(got_through);
    return thread;
}

static void *pass_lock(void *unused)
{
    waiter = gettid();
    lock_take(&lock);
    got_through = true;
    lock_drop(&lock);
    return unused;
}

static void *pass_turn(void *unused)
{
    waiter = gettid();
    turn_give_back(&turn, turn_take(&turn, FOR_EVER));
    got_through = true;
    return unused;
}

TEST(a_waiter_for_a_lock_sleeps_until_it_is_dropped)
{
    lock_take(&lock);
    assert_int_equal(lock_depth, 1);
    pthread_t thread = start_waiter(pass_lock);
    lock_drop(&lock);
    pthread_join(thread, NULL);
    assert_true(got_through);
    assert_int_equal(lock_depth, 0);
}

TEST(a_lock_is_free_after_a_reset)
{
    lock_take(&lock);
    lock_reset_all();
    pass_lock(NULL);
    assert_true(got_through);
    lock_drop(&lock);
}

TEST(a_turn_that_was_taken_over_is_not_freed_by_its_old_holder)
{
    uint64_t slow = turn_take(&turn, FOR_EVER), impatient = turn_take(&turn, MILLISECOND);
    turn_give_back(&turn, slow);
    pthread_t thread = start_waiter(pass_turn);
    turn_give_back(&turn, impatient);
    pthread_join(thread, NULL);
    assert_true(got_through);
}

TEST(a_thread_that_timed_out_does_not_free_a_later_turn)
{
    uint64_t slow = turn_take(&turn, FOR_EVER), impatient = turn_take(&turn, MILLISECOND);
    turn_give_back(&turn, slow);
    uint64_t later = turn_take(&turn, MILLISECOND);
    turn_give_back(&turn, impatient);
    pthread_t thread = start_waiter(pass_turn);
    turn_give_back(&turn, later);
    pthread_join(thread, NULL);
}

static void take_turn_as_job(void *unused, atomic_uint *progress)
{
    (void)progress;
    pass_turn(unused);
}

TEST(a_job_is_waited_for_only_as_long_as_it_may_get_somewhere)
{
    assert_true(thread_run_job("job", take_turn_as_job, NULL, FOR_EVER));
    got_through = false;
    uint64_t held = turn_take(&turn, FOR_EVER);
    assert_false(thread_run_job("job", take_turn_as_job, NULL, MILLISECOND));
    turn_give_back(&turn, held);
    while (!got_through)
        clock_sleep(MILLISECOND);
}
