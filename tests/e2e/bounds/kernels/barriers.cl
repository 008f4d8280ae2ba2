/* Correct code in which work-items part ways behind a barrier that not every path meets. rewriter/emit/joins.h
 * says why PoCL needs care here. */
#include "arguments.h"

#define MEET() barrier(CLK_LOCAL_MEM_FENCE)

kernel void test_in_a_loop(ARGUMENTS)
{
    int lane = get_local_id(0), kept[4] = {0};
    for (int round = 0; round < 3 + zero; round++) {
        if (round) {
            scratch[lane] = kept[0];
            MEET();
            if (lane < zero)
                kept[3] = scratch[lane + 1];
            else if (lane < 5 + zero)
                kept[lane < 5 + zero ? 2 : -1] = in[round];
        } else {
            kept[0] = in[lane];
        }
        MEET();
    }
    out[get_global_id(0)] = kept[2];
}

int neighbour(local int *shared, global const int *values, int lane, int skip)
{
    if (skip)
        return 0;
    shared[lane] = lane;
    MEET();
    if (lane & 1)
        return shared[lane - 1];
    if (lane & 2)
        return values[lane];
    return lane & 4 ? shared[lane + 1] : 7;
}

kernel void test_in_a_helper(ARGUMENTS)
{
    int got = neighbour(scratch, in, get_local_id(0), zero);
    MEET();
    out[get_global_id(0)] = got;
}

kernel void test_before_returns(ARGUMENTS)
{
    int lane = get_local_id(0);
    if (get_group_id(0) < 3 + zero) {
        scratch[lane] = lane;
        MEET();
        if (lane == 3)
            return;
        if (lane == 9 + zero)
            return;
        out[get_global_id(0)] = scratch[15 - lane];
    }
}

kernel void test_before_other_statements(ARGUMENTS)
{
    int sum = get_local_id(0);
    if (!zero) {
        MEET();
        switch (sum & 1) {
        case 0:;
            sum += in[sum];
        }
    }
    out[get_global_id(0)] = sum;
}

/* Short enough to be inlined in the original, but not with its checks. */
static int sum_around(local const int *cells, int at)
{
    return cells[at & 15] + cells[(at + 1) & 15] + cells[(at + 3) & 15] + cells[(at + 5) & 15] + cells[(at + 7) & 15] +
           cells[(at * 3) & 15] + cells[(at * 5) & 15] + cells[(at * 7) & 15];
}

kernel void test_local_array_in_a_static_helper(ARGUMENTS)
{
    local int tile[16];
    int lane = get_local_id(0);
    tile[lane] = get_global_id(0);
    MEET();
    out[get_global_id(0)] = sum_around(tile, lane) - 3 * sum_around(tile, in[lane]);
}

static int sum_in_group(local const int *cells, int at)
{
    return sum_around(cells, at + get_group_id(0)) + cells[get_local_id(0)];
}

kernel void test_static_helper_that_asks_for_the_group(ARGUMENTS)
{
    local int tile[16];
    tile[get_local_id(0)] = get_global_id(0);
    MEET();
    out[get_global_id(0)] = sum_in_group(tile, 1) - 3 * sum_in_group(tile, in[0]);
}

kernel void test_counted_loop_behind_barriers(ARGUMENTS)
{
    local uint tile[16];
    uint lane = get_local_id(0), group = get_group_id(0), sum = tile[lane] = get_global_id(0);
    for (uint i = group; i < 3; i++) {
        MEET();
        sum += tile[lane ^ 1];
        MEET();
    }
    for (uint i = 0; i <= group; i++) {
        if (lane + i > 9)
            tile[lane] += i;
        if (zero < -1)
            break;
    }
    if (lane & 1 && sum % 3) {
        out[get_global_id(0)] = sum;
        return;
    }
    out[get_global_id(0)] = sum + 3 * tile[lane];
}
