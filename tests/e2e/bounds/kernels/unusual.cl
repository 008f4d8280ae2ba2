/* Pointers made from integers, clang's functions on bytes, jumps into loops, and the values of bad reads.
 * Tagged like faulty.cl. A wrong value shows as a finding that has no tag. */
#include "arguments.h"

#define EXPECT(condition) out[(condition) ? 0 : -1] = 1

typedef union {
    char first;
    int all[4];
} wide;

kernel void test_integers(ARGUMENTS)
{
    local int tile[4];
    int own[4] = {0}, n = COUNT + zero;
    size_t address = (size_t)(work + 7), distance = address - (size_t)in;
    if (get_global_id(0) != 37)
        return;
    EXPECT(*(global int *)(address + ((size_t)in & 3)) == 35);
    EXPECT(*(global int *)((size_t)in + distance) == 35);
    EXPECT(*(global int *)(address | ((size_t)in >> 62 & 0)) == 35);
    EXPECT(*(global int *)((global char *)in + (address - (size_t)in)) == 35);
    EXPECT(*(global int *)((global char *)0 + address) == 35);
    size_t near = (size_t)tile, nearer = (size_t)own;
    ((local int *)near)[3] = 4;
    ((int *)nearer)[3] = 5;
    EXPECT(tile[3] + own[3] == 9);
    ((global int *)((size_t)work + 4 * zero))[n] = 1;            /* ! write work 1000 4 */
    *(global int *)((size_t)work + 4 * n) = 1;                   /* ! write work 1000 4 */
    *(global int *)(((size_t)work + 1020) & ~(size_t)7) = 1;     /* ! write work 1016 4 */
}

kernel void test_bytes(ARGUMENTS)
{
    int own[4] = {1, 1, 1, 1};
    if (get_global_id(0) != 37)
        return;
    __builtin_memcpy(own, in + COUNT - 2, 8);
    __builtin_memmove(own + 1, own, 8);
    __builtin_memset(scratch, 1, 4 * SCRATCH_COUNT);
    __builtin_memset(work + 999, 0, zero);
    EXPECT(own[0] == 744 && own[1] == 744 && own[2] == 747 && scratch[47] == 0x01010101);
    __builtin_memset(work + COUNT - 1, 0, 8);     /* ! write work 996 8 */
    __builtin_memmove(scratch + 47, own, 5);      /* ! write scratch 188 5 */
    __builtin_memcpy(own, in + COUNT - 1, 8);     /* ! read in 996 8 */
    __builtin_memcpy(own + 3, table, 8 + zero);   /* ! write own 12 8 */
    EXPECT(own[0] == 0 && own[1] == 0 && own[3] == 1 && work[COUNT - 1] == 1245);
}

kernel void test_jumps_into_loops(ARGUMENTS)
{
    global const int *at = in + COUNT - 5;
    int sum = 0, rounds = 3, i = 1;
    if (get_global_id(0) != 37)
        return;
    switch (1 + zero) {
    case 0:
        do {
            sum += *at++;
    case 1:
            sum += *at++;
        } while (--rounds);
    }
    EXPECT(sum == 3705);
    switch (zero)
    case 1:
        for (i = 0; i < 3; i++)
    default:
            sum += in[COUNT - 2 + i]; /* ! read in 1000 4 */
    goto inside;
    for (; i < 5; i++) {
        sum += in[i];
    inside:
        sum += in[i - 4]; /* ! read in -4 4 */
    }
    out[1] = sum;
}

kernel void test_bad_reads_give_zero(ARGUMENTS)
{
    global int4 *vectors = (global int4 *)work;
    global wide *wides = (global wide *)work;
    int own[4] = {0}, n = COUNT + zero;
    if (get_global_id(0) != 37)
        return;
    vectors[64] = 5;                           /* ! write work 1024 16 */
    scratch[48] = 5;                           /* ! write scratch 192 4 */
    own[4 + zero] = 5;                         /* ! write own 16 4 */
    EXPECT((work[n] += 1) == 1);               /* ! write work 1000 4 */
    EXPECT(work[n]++ == 0);                    /* ! write work 1000 4 */
    EXPECT(--scratch[48] == -1);               /* ! write scratch 192 4 */
    EXPECT((own[4 + zero] |= 2) == 2);         /* ! write own 16 4 */
    EXPECT((vectors[64].yz -= 3).y == -3);     /* ! write work 1028 8 */
    EXPECT(((vectors + 64)->w += 3) == 3);     /* ! write work 1036 4 */
    EXPECT(vectors[64][1 + zero]++ == 0);      /* ! write work 1028 4 */
    EXPECT((work[1] += ++work[n]) == 6);       /* ! write work 1000 4 */
    EXPECT(work[1]-- == 6 && work[1] == 5 && (vectors[1].y += 2) == 27 && work[5] == 27 && work[6] == 30);
    wide copy = wides[63];                     /* ! read work 1008 16 */
    EXPECT((copy.all[0] | copy.all[3]) == 0);
    EXPECT(atomic_inc(work + n) == 0);         /* ! atomic work 1000 4 */
    EXPECT(table[50 + zero] == 0);             /* ! read table 200 4 */
}
