/* Indices that leave their row or field, and their correct neighbours. Tagged like faulty.cl. */
#include "arguments.h"

typedef struct {
    int first[4], second[4];
} pair;

typedef struct {
    int count, items[1];
} list;

typedef struct {
    int one[1], after;
    pair pairs[2];
    int rest[8];
} nest;

int pick(global const pair *from, int index)
{
    return from->first[index]; /* ! stray read in 16 4 */
}

kernel void test_strays(ARGUMENTS)
{
    local int tile[4][8];
    int cube[3][2][2] = {{{0}}}, sum = 0, next = 7 + zero;
    global nest *nests = (global nest *)work;
    global int(*lines)[10] = (global int(*)[10])work;
    global int4 *vectors = (global int4 *)work;
    if (get_global_id(0) != 37)
        return;
    tile[1][8 + zero] = 1;                 /* ! stray write tile 64 4 */
    tile[1][zero - 1] = 2;                 /* ! stray write tile 28 4 */
    tile[0][9] = 3;                        /* ! stray write tile 36 4 */
    *(tile[2] + (8 + zero)) = 4;           /* ! stray write tile 96 4 */
    tile[0][next++] += 1, tile[0][next++]++; /* ! stray write tile 32 4 */
    tile[3][8 + zero] = 5;                 /* ! write tile 128 4 */
    sum += cube[0][2 + zero][1];           /* ! stray read cube 20 4 */
    sum += pick((global const pair *)in, 4 + zero);
    sum += nests->one[1 + zero];           /* ! stray read work 4 4 */
    sum += nests->pairs[2 + zero].first[0]; /* ! stray read work 72 4 */
    sum += lines[1][10 + zero];            /* ! stray read work 80 4 */
    sum += vectors[1][4 + zero];           /* ! stray read work 32 4 */
    atomic_inc(&lines[2][10 + zero]);      /* ! stray atomic work 120 4 */
    for (int x = 0; x <= 10 + zero; x++)
        sum += lines[4][x]; /* ! stray read work 200 4 */
    out[0] = sum + next + tile[2][0] + tile[0][7];
}

kernel void test_within(ARGUMENTS)
{
    int grid[4][8] = {{0}}, sum = 0, *flat = &grid[0][0], *end = &grid[1][8 + zero];
    global list *open = (global list *)work;
    global const pair *pairs = (global const pair *)in;
    for (int i = 0; i < 32 + zero; i++)
        flat[i] = i;
    for (int x = 0; x < 8 + zero; x++)
        sum += grid[3][x] + ((int *)grid)[x + 8];
    sum += end[-1] + open->items[20 + zero] + pairs[1].second[3u + zero] + sizeof grid[0][zero + 9];
    sum += vload4(3, grid[0]).w + vload4(-1 + zero, &grid[1][8 + zero]).x;
    out[get_global_id(0)] = sum;
}
