/* Local memory that is used with more alignment than it was declared with. Tagged like faulty.cl. */
#include "arguments.h"

typedef struct {
    int first, second;
} pair;

kernel void test_too_little(ARGUMENTS)
{
    local char bytes[64], counter[4];
    local int some[16] __attribute__((aligned(8)));
    local pair one;
    if (get_global_id(0) != 37)
        return;
    ((local int *)bytes)[1 + zero] = 1;        /* ! loose write bytes 4 4 */
    ((local short *)bytes)[zero] = 1;          /* the same mistake */
    ((local int4 *)some)[1 + zero] = 2;        /* ! loose write some 16 16 */
    *(local long *)&one = 3;                   /* ! loose write one 0 8 */
    ((local int4 *)scratch)[2 + zero] = 4;     /* ! loose write scratch 32 16 */
    atomic_xchg((local int *)counter, 5);      /* ! loose atomic counter 0 4 */
    *(local int4 *)(scratch + 1 + zero) = 6;   /* ! misaligned write scratch 4 16 */
    out[0] = bytes[4] + some[4] + one.first + scratch[8];
}

kernel void test_enough(ARGUMENTS)
{
    local char bytes[64] __attribute__((aligned(16)));
    local char sized[64] __attribute__((aligned(sizeof(int4))));
    local int4 vectors[4];
    local union {
        char bytes[16];
        int4 vector;
    } both;
    if (get_global_id(0) != 37)
        return;
    ((local int4 *)bytes)[1 + zero] = ((local int4 *)sized)[zero] = *(local int4 *)both.bytes = 1;
    ((local long *)(local char *)vectors)[3 + zero] = 2;
    ((local short *)scratch)[1 + zero] = 3;
    vstore4((int4)(4), 1, scratch + 1);
    out[0] = bytes[16] + sized[0] + both.vector.x + vectors[1].z + scratch[5];
}

kernel void test_aligned_by_hand(ARGUMENTS)
{
    local char bytes[64];
    int skip = -(size_t)(local char *)bytes & 15;
    local int4 *first = (local int4 *)(bytes + skip), *second = (local int4 *)(((size_t)scratch + 15) & ~15);
    if (get_global_id(0) != 37)
        return;
    first[1 + zero] = second[1 + zero] = 5;
    out[0] = first[1].x + second[1].y;
}
