#include "entry/call_count.h"

#include "common/counter.h"

static struct counter calls;

void call_count_add(void)
{
    counter_add(&calls);
}

uint64_t call_count_total(void)
{
    return counter_total(&calls);
}

void call_count_reset(void)
{
    counter_reset(&calls);
}
