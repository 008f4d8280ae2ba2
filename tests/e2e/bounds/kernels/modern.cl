/* The atomics of OpenCL C 2.0 and 3.0. Tagged like faulty.cl. */
#include "arguments.h"

#define RELAXED memory_order_relaxed

kernel void test_atomics(ARGUMENTS)
{
    global atomic_int *cells = (global atomic_int *)work;
    int expected[1] = {0}, sum = 0;
    if (get_global_id(0) != 37)
        return;
    sum += atomic_fetch_add_explicit(cells + 249, 1, RELAXED, memory_scope_work_group);
    sum += atomic_fetch_add_explicit(cells + 250, 1, RELAXED, memory_scope_work_group); /* ! atomic work 1000 4 */
    atomic_store_explicit(&cells[251], 1, RELAXED, memory_scope_work_group);            /* ! atomic work 1004 4 */
    sum += atomic_compare_exchange_strong_explicit(cells, expected + 1 + zero, 1, /* ! write expected 4 4 */
                                                   RELAXED, RELAXED, memory_scope_work_group);
    out[0] = sum;
}
