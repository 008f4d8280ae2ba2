/* Correct kernels whose order does not come from barriers. They get no error, and are listed as not checked. */
#include "cases.h"

kernel void test_last_group_adds_up(ARGUMENTS) {
    IDS;
    local int is_last;
    if (lid == 0) {
        work[1 + group] = in[group];
        mem_fence(GLOBAL);
        is_last = atomic_inc(work) == 3;
    }
    barrier(LOCAL | GLOBAL);
    if (is_last && lid < 4)
        out[lid] = ((volatile global int *)work)[1 + lid];
}

kernel void test_jump_backwards(ARGUMENTS) {
    IDS;
    int rounds = 0;
again:
    barrier(LOCAL);
    if (++rounds < id / 16)
        goto again;
    out[id] = rounds;
}
