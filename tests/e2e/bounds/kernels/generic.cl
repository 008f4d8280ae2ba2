/* OpenCL C 2.0 pointers that may lead to any address space, and its atomics. Tagged like faulty.cl. */
#include "arguments.h"

typedef struct {
    int *cells;
} view;

int load(const int *from, int index)
{
    return from[index];
}

void store(int *first, int *second, int *third, int index)
{
    first[48 + index] = 1;  /* ! write scratch 192 4 */
    second[4 + index] = 1;  /* ! write own 16 4 */
    third[250 + index] = 1; /* ! write work 1000 4 */
}

kernel void test_generic(ARGUMENTS)
{
    int own[4] = {1, 2, 3, 4}, sum = 0;
    if (get_global_id(0) != 37)
        return;
    scratch[47] = 5;
    sum += load(in, 249) + load(own, 3 + zero) + load(scratch, 47);
    int *any = zero ? (int *)own : (int *)scratch;
    view seen = {any};
    sum += any[47] + ((local int *)any)[47] + seen.cells[47] + vload2(23, any).y;
    sum += any[48];           /* ! read scratch 192 4 */
    sum += seen.cells[48];    /* ! read scratch 192 4 */
    sum += vload2(24, any).x; /* ! read scratch 192 8 */
    sum += to_global((int *)work)[249] + to_private((int *)own)[3] + *to_local(any);
    sum += to_local(any)[48]; /* ! read scratch 192 4 */
    global int *far = to_global(zero ? any : (int *)work);
    sum += far[250];          /* ! read work 1000 4 */
    store(scratch, own, work, zero);
    out[0] = sum;
}
