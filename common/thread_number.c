#include "common/thread_number.h"

#include <stdatomic.h>

THREAD_LOCAL unsigned thread_cached_number;

unsigned thread_assign_number(void)
{
    static atomic_uint last;
    thread_cached_number = atomic_fetch_add(&last, 1) + 1;
    return thread_cached_number;
}
