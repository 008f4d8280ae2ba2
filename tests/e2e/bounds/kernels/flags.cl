/* With HOST_FLAGS, `out` is CL_MEM_WRITE_ONLY and `work` is CL_MEM_READ_ONLY. Tagged like faulty.cl. */
#include "arguments.h"

typedef struct {
    global int *cells;
} view;

void put(global int *to, int index)
{
    to[index] = 1; /* ! denied write work 8 4 */
}

kernel void test_denied(ARGUMENTS)
{
    view seen = {work};
    int sum = 0;
    if (get_global_id(0) != 37)
        return;
    work[1] = 7; /* ! denied write work 4 4 */
    put(zero ? out : work, 2);
    seen.cells[3] = 7;           /* ! denied write work 12 4 */
    vstore2((int2)(7), 2, work); /* ! denied write work 16 8 */
    atomic_inc(work + 6);        /* ! denied atomic work 24 4 */
    work[7]++;                   /* ! denied write work 28 4 */
    work[COUNT] = 7;             /* ! write work 1000 4 */
    for (int i = 8; i < 9 + zero; i++)
        work[i] = 7;               /* ! denied write work 32 4 */
    sum += out[1];                 /* ! denied read out 4 4 */
    out[2] += 7;                   /* ! denied read out 8 4 */
    sum += vload2(2, out).x;       /* ! denied read out 16 8 */
    sum += atomic_xchg(out + 6, 7); /* ! denied atomic out 24 4 */
    out[0] = sum;
}

kernel void test_allowed(ARGUMENTS)
{
    global int4 *vectors = (global int4 *)out;
    global int *either = zero ? work : out;
    if (get_global_id(0) != 37)
        return;
    vectors[0].y = work[1];
    vectors[1].xz = vload2(1, work);
    vectors[2][1 + zero] = 3;
    (vectors + 3)->w = 4;
    either[20] = out[21] = sizeof out[0];
    atomic_xchg(out + 22, 5);
    if (zero)
        work[0] = out[0];
}
