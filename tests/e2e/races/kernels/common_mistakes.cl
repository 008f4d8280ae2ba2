#include "cases.h"

/* error data-race: wrote tile[; put barrier(CLK_LOCAL_MEM_FENCE) between */
kernel void test_missing_barrier(ARGUMENTS) {
    IDS;
    local int tile[16];
    tile[lid] = in[id]; /* ! */
    FIX(barrier(LOCAL);)
    out[id] = tile[15 - lid]; /* ! */
}

/* error data-race: wrote out[0]; atomic_add */
kernel void test_plain_sum(ARGUMENTS) {
    EITHER(out[0] += in[get_global_id(0)], atomic_add(out, in[get_global_id(0)])); /* ! */
}

/* error data-race: add CLK_GLOBAL_MEM_FENCE to the barrier at common_mistakes.cl:22 */
kernel void test_local_fence_for_global_memory(ARGUMENTS) {
    IDS;
    work[id] = id; /* ! */

    barrier(EITHER(LOCAL, GLOBAL));
    out[id] = work[id ^ 1]; /* ! */
}

/* error barrier-divergence: reached the barrier; went another way; id >= 60 */
kernel void test_early_return(ARGUMENTS) {
    IDS;
    EITHER(if (id >= 60) return;, )
    scratch[lid] = id;
    barrier(LOCAL); /* ! */
    out[id] = scratch[0];
}
