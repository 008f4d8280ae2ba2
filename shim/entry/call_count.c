#include "entry/call_count.h"

#include "common/thread_number.h"

#include <stdatomic.h>

enum { COUNTERS = 64 };

/* Several, so that threads do not fight over one cache line. */
static struct {
    _Alignas(64) _Atomic uint64_t calls;
} counters[COUNTERS];

/* The first threads each have a counter to themselves, and need no locked instruction. */
void call_count_add(void)
{
    enum { OWN = COUNTERS / 2 };
    unsigned number = thread_number();
    _Atomic uint64_t *calls = &counters[number < OWN ? number : OWN + number % OWN].calls;
    if (number < OWN)
        atomic_store_explicit(calls, atomic_load_explicit(calls, memory_order_relaxed) + 1,
                              memory_order_relaxed);
    else
        atomic_fetch_add_explicit(calls, 1, memory_order_relaxed);
}

uint64_t call_count_total(void)
{
    uint64_t total = 0;
    for (int i = 0; i < COUNTERS; i++)
        total += counters[i].calls;
    return total;
}

void call_count_reset(void)
{
    for (int i = 0; i < COUNTERS; i++)
        counters[i].calls = 0;
}
