/* Pointers in the program-scope variables of OpenCL C 2.0. Tagged like faulty.cl. One work-item stores them and
 * another uses them: in the same launch, or with APART in a later one. */
#include "arguments.h"

global int heap[8], other[8];
global int *cursor = heap, *kept, *argument;
global struct {
    global int *ends[2];
} pool;

void store(global int *work, int zero)
{
    cursor[7] = 1;
    cursor[8 + zero] = 1; /* ! write heap 32 4 */
    cursor += 6;
    kept = other + 4;
    pool.ends[zero] = heap + 8;
    pool.ends[1 + zero] = other;
    argument = work;
    argument[COUNT - 1] = 2;
    argument[COUNT + zero] = 2; /* ! write work 1000 4 */
}

void use(global int *out, int zero)
{
    *cursor++ = 3;
    *cursor++ = 4;
    *cursor++ = 5; /* ! write cursor 32 4 */
    kept[-4] = kept[3] = 6;
    kept[4 + zero] = 7; /* ! write kept 32 4 */
    out[0] = pool.ends[zero][-1] + pool.ends[1 + zero][0];
}

kernel void test_1(ARGUMENTS)
{
    if (get_global_id(0) == 36)
        store(work, zero);
#ifdef APART
}

kernel void test_2(ARGUMENTS)
{
#endif
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_global_id(0) == 37 && kept)
        use(out, zero);
}
