/* A one-word lock for short sections, and a condition to wait for under it. Neither needs setting up or is a
 * cancellation point, and a thread that has to wait sleeps in the kernel. A lock counts as free in a forked
 * child, where the thread that held it does not exist. */
#ifndef COMMON_LOCK_H
#define COMMON_LOCK_H

#include "common/thread_number.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct lock {
    atomic_uint word; /* lock_held_value while it is held, plus LOCK_WANTED if a thread may be asleep on it */
};

enum { LOCK_WANTED = 1 };

extern unsigned lock_held_value;
/* How many locks this thread holds or waits for. Above 0 in a signal handler that has interrupted one. */
extern THREAD_LOCAL unsigned lock_depth;

/* Frees every lock, by giving "held" a new value. Only for a copy of the process, which has one thread. */
void lock_reset_all(void);

void lock_take_slowly(struct lock *lock);
void lock_drop_and_wake(struct lock *lock);

static inline void lock_take(struct lock *lock)
{
    unsigned free = 0;
    lock_depth++;
    if (!atomic_compare_exchange_strong_explicit(&lock->word, &free, lock_held_value, memory_order_acq_rel,
                                                 memory_order_relaxed))
        lock_take_slowly(lock);
}

/* A plain store halves the cost of a lock. It overlooks a thread that goes to sleep between these two
 * instructions, so sleepers also look again now and then. */
static inline void lock_drop(struct lock *lock)
{
    if (atomic_load_explicit(&lock->word, memory_order_relaxed) & LOCK_WANTED)
        lock_drop_and_wake(lock);
    else
        atomic_store_explicit(&lock->word, 0, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    lock_depth--;
}

struct condition {
    atomic_uint changes;
    unsigned waiters;
};

/* The caller holds the lock, which is free during the wait. It may return early, so call it in a loop. False
 * if clock_now() had already reached the deadline. */
bool condition_wait(struct condition *condition, struct lock *lock, uint64_t deadline);
void condition_wake(struct condition *condition);

/* Wakes all waiters. The caller holds their lock. */
static inline void condition_signal(struct condition *condition)
{
    if (condition->waiters)
        condition_wake(condition);
}

#endif
