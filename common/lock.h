/* A one-word lock for short sections. It needs no setup, is no cancellation point, and counts as
 * free in a forked child, where the thread that held it does not exist. */
#ifndef COMMON_LOCK_H
#define COMMON_LOCK_H

#include <stdatomic.h>

struct lock {
    atomic_uint word;
};

/* The value of a held lock; each forked child moves on to a new one. */
extern unsigned lock_era;

void lock_wait(struct lock *lock);

static inline void lock_take(struct lock *lock)
{
    if (atomic_exchange_explicit(&lock->word, lock_era, memory_order_acquire) == lock_era)
        lock_wait(lock);
}

static inline void lock_drop(struct lock *lock)
{
    atomic_store_explicit(&lock->word, 0, memory_order_release);
}

#endif
