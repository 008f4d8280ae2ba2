/* Correct code that looks like a race, or like a barrier that only some reach. */
#include "cases.h"

kernel void test_add_by_swapping(ARGUMENTS) {
    volatile global int *total = out;
    int old, seen = *total;
    do {
        old = seen;
        seen = atomic_cmpxchg(total, old, old + in[get_global_id(0)]);
    } while (seen != old);
}

kernel void test_slots_from_a_counter(ARGUMENTS) {
    work[1 + atomic_inc(work)] = 7;
}

kernel void test_loop_on_a_shared_flag(ARGUMENTS) {
    IDS;
    local int is_done;
    int rounds = 0;
    do {
        barrier(LOCAL);
        if (lid == 3)
            is_done = rounds >= group;
        barrier(LOCAL);
        rounds++;
    } while (!is_done);
    out[id] = rounds;
}

kernel void test_whole_group_returns(ARGUMENTS) {
    IDS;
    if (id >= 32 + zero)
        return;
    scratch[lid] = id;
    barrier(LOCAL);
    if (lid % 2)
        return;
    out[id] = scratch[lid + 1];
}

kernel void test_split_that_reaches_no_barrier(ARGUMENTS) {
    IDS;
    if (lid < 5) {
        out[id] = 3;
        if (zero)
            barrier(LOCAL);
    }
    scratch[lid] = out[id];
    barrier(LOCAL);
    out[id] = scratch[15 - lid];
}

kernel void test_uneven_loop_between_barriers(ARGUMENTS) {
    IDS;
    for (int round = 0; round < 2 + zero; round++) {
        for (int at = lid; at < 40; at += 16) {
            if (at == 37)
                break;
            scratch[at] = at + round;
        }
        barrier(LOCAL);
        out[id] += scratch[20 + lid];
        barrier(LOCAL);
    }
}

kernel void test_two_copies_in_turn(ARGUMENTS) {
    IDS;
    local int tiles[2][16];
    event_t copied[2];
    copied[0] = async_work_group_copy(tiles[0], in, 16, 0);
    for (int round = 0; round < 4; round++) {
        if (round < 3)
            copied[~round & 1] = async_work_group_copy(tiles[~round & 1], in + 16 * (round + 1), 16, 0);
        wait_group_events(1, &copied[round & 1]);
        out[id] += tiles[round & 1][15 - lid];
        barrier(LOCAL);
    }
}

kernel void test_copies_that_share_an_event(ARGUMENTS) {
    IDS;
    event_t copied = 0;
    for (int row = 0; row < 16; row++)
        copied = async_work_group_copy(scratch + 3 * row, in + 10 * row, 2, copied);
    scratch[3 * lid + 2] = id;
    wait_group_events(1, &copied);
    out[id] = scratch[3 * (15 - lid)] + scratch[3 * lid + 2];
}

kernel void test_copy_in_and_out(ARGUMENTS) {
    event_t copied = async_work_group_copy(scratch, in, 16, 0);
    wait_group_events(1, &copied);
    copied = async_work_group_copy(out + 16 * get_group_id(0), scratch, 16, 0);
    wait_group_events(1, &copied);
}

kernel void test_values_of_stores(ARGUMENTS) {
    IDS;
    global float4 *vectors = (global float4 *)work;
    global uchar *bytes = (global uchar *)(out + id);
    if (id < 60) {
        vectors[id] = id;
        vectors[id].lo = vectors[id].hi = 0.5f * id;
        vectors[id].xyz = (float3)(1, 2, id);
    }
    bytes[0] = bytes[1] = id * 77;
    bytes[2] = (bytes[3] = id) > 5;
}

kernel void test_volatile_counter_behind_a_barrier(ARGUMENTS) {
    IDS;
    volatile local int count;
    if (lid == 0)
        count = 0;
    barrier(LOCAL);
    atomic_add(&count, id);
    barrier(LOCAL);
    out[id] = count;
}
