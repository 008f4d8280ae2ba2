#include "common/lock.h"

#include "common/clock.h"

#include <sched.h>

enum { SPINS = 200, YIELDS = 50, NAP_NS = 50 * 1000 };

unsigned lock_era = 1;

void lock_wait(struct lock *lock)
{
    for (unsigned tries = 0;; tries++) {
        if (atomic_load_explicit(&lock->word, memory_order_relaxed) != lock_era &&
            atomic_exchange_explicit(&lock->word, lock_era, memory_order_acquire) != lock_era)
            return;
        if (tries > SPINS + YIELDS)
            clock_sleep(NAP_NS);
        else if (tries > SPINS)
            sched_yield();
    }
}
