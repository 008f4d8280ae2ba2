/* A count that threads add to without sharing a cache line. Zeroed, it is 0. */
#ifndef COMMON_COUNTER_H
#define COMMON_COUNTER_H

#include "common/thread_number.h"

#include <stdatomic.h>
#include <stdint.h>

enum { COUNTER_PARTS = 64 };

struct counter {
    struct {
        _Alignas(64) _Atomic uint64_t count;
    } parts[COUNTER_PARTS];
};

/* The first threads each have a part to themselves, and need no locked instruction. */
static inline void counter_add(struct counter *counter)
{
    enum { OWN = COUNTER_PARTS / 2 };
    unsigned number = thread_number();
    _Atomic uint64_t *count = &counter->parts[number < OWN ? number : OWN + number % OWN].count;
    if (number < OWN)
        atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + 1,
                              memory_order_relaxed);
    else
        atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

static inline uint64_t counter_total(const struct counter *counter)
{
    uint64_t total = 0;
    for (int i = 0; i < COUNTER_PARTS; i++)
        total += counter->parts[i].count;
    return total;
}

static inline void counter_reset(struct counter *counter)
{
    for (int i = 0; i < COUNTER_PARTS; i++)
        counter->parts[i].count = 0;
}

#endif
