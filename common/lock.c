#include "common/lock.h"

#include "common/clock.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { SPINS = 200 };

#define LONGEST_SLEEP (100 * MILLISECOND)

unsigned lock_held_value = 2 * LOCK_WANTED;
THREAD_LOCAL unsigned lock_depth;

void lock_reset_all(void)
{
    lock_held_value += 2 * LOCK_WANTED;
}

static void sleep_while(atomic_uint *word, unsigned value, uint64_t nanoseconds)
{
    struct timespec span = {(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &span);
}

static bool is_held(unsigned word)
{
    return (word & ~LOCK_WANTED) == lock_held_value;
}

void lock_take_slowly(struct lock *lock)
{
    for (int i = 0; i < SPINS; i++) {
        unsigned word = atomic_load_explicit(&lock->word, memory_order_relaxed);
        if (!is_held(word) && atomic_compare_exchange_weak(&lock->word, &word, lock_held_value))
            return;
    }
    /* A thread that has slept cannot tell whether others still do, so it takes the lock as wanted. */
    while (is_held(atomic_exchange(&lock->word, lock_held_value | LOCK_WANTED)))
        sleep_while(&lock->word, lock_held_value | LOCK_WANTED, LONGEST_SLEEP);
}

void lock_drop_and_wake(struct lock *lock)
{
    atomic_store_explicit(&lock->word, 0, memory_order_release);
    syscall(SYS_futex, &lock->word, FUTEX_WAKE_PRIVATE, 1);
}

bool condition_wait(struct condition *condition, struct lock *lock, uint64_t deadline)
{
    uint64_t now = clock_now();
    if (now >= deadline)
        return false;
    unsigned changes = condition->changes;
    condition->waiters++;
    lock_drop(lock);
    sleep_while(&condition->changes, changes, deadline - now);
    lock_take(lock);
    condition->waiters--;
    return true;
}

void condition_wake(struct condition *condition)
{
    condition->changes++;
    syscall(SYS_futex, &condition->changes, FUTEX_WAKE_PRIVATE, INT_MAX);
}
