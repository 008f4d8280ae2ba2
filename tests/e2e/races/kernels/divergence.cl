#include "cases.h"

/* error barrier-divergence: but work-item (0,0,0) of its group went another way */
kernel void test_branch(ARGUMENTS) {
    IDS;
    if (EITHER(id, group))
        barrier(LOCAL); /* ! */
    out[id] = id;
}

/* error barrier-divergence: reached the barrier at divergence.cl:19 instead */
kernel void test_two_barriers(ARGUMENTS) {
    IDS;
    if (EITHER(lid < 8, group < 2)) {
        out[id] = 1;
        barrier(LOCAL); /* ! */
    } else {
        out[id] = 2;
        barrier(LOCAL); /* ! */
    }
}

/* error barrier-divergence: they parted; at < */
kernel void test_uneven_loop(ARGUMENTS) {
    IDS;
    for (int at = lid; at < EITHER(40, 48) + zero; at += 16) {
        out[id] += at;
        barrier(LOCAL); /* ! */
    }
}

/* error barrier-divergence: went another way */
kernel void test_break(ARGUMENTS) {
    IDS;
    for (int round = 0; round < 4; round++) {
        if (in[EITHER(lid, lid / 16) + round] > 6)
            break;
        barrier(LOCAL); /* ! */
        out[id]++;
    }
}

/* error barrier-divergence: went another way */
kernel void test_continue(ARGUMENTS) {
    IDS;
    int round = 0;
    do {
        if (round == EITHER(lid, id / 16))
            continue;
        barrier(LOCAL); /* ! */
        out[id]++;
    } while (++round < 3);
}

/* error barrier-divergence: went another way */
kernel void test_switch(ARGUMENTS) {
    IDS;
    switch (EITHER(lid, id / 16) % 3) {
    case 0:
        out[id] = 5;
        break;
    case 1:
        barrier(LOCAL); /* ! */
    default:
        out[id] = 7;
    }
}

/* error barrier-divergence: went another way */
kernel void test_goto(ARGUMENTS) {
    IDS;
    if (id > EITHER(50, 47))
        goto done;
    barrier(LOCAL); /* ! */
    out[id] = 1;
done:
    out[id] += 2;
}

int exchange(local int *room, int value) {
    room[get_local_id(0)] = value;
    barrier(LOCAL); /* ! test_call */
    return room[get_local_id(0) ^ 1];
}

/* error barrier-divergence: went another way */
kernel void test_call(ARGUMENTS) {
    IDS;
    out[id] = id < EITHER(20, 32) ? exchange(scratch, id) : 0;
}

/* error barrier-divergence: went another way */
kernel void test_barrier_in_reduction_step(ARGUMENTS) {
    IDS;
    scratch[lid] = id;
    barrier(LOCAL);
    for (int width = 8; width; width /= 2) {
        if (lid < width) {
            scratch[lid] += scratch[lid + width];
            EITHER(barrier(LOCAL), ); /* ! */
        }
        FIX(barrier(LOCAL);)
    }
    out[id] = scratch[0];
}

/* error barrier-divergence: reached async_work_group_copy */
kernel void test_copy_by_one(ARGUMENTS) {
    IDS;
    if (EITHER(lid, id / 16) == 0) {
        event_t copied = async_work_group_copy(scratch, in, 16, 0); /* ! */
        wait_group_events(1, &copied);
        out[id] = scratch[lid];
    }
}

/* error barrier-divergence: gave different arguments to async_work_group_copy; get_group_id */
kernel void test_copy_arguments(ARGUMENTS) {
    IDS;
    event_t copied = async_work_group_copy(scratch, in + EITHER(id, id - lid), 16, 0); /* ! */
    wait_group_events(1, &copied);
    out[id] = scratch[lid];
}

/* error barrier-divergence: gave different arguments to wait_group_events */
kernel void test_wait_arguments(ARGUMENTS) {
    IDS;
    event_t copied[2];
    copied[0] = async_work_group_copy(scratch, in, 16, 0);
    copied[1] = async_work_group_copy(scratch + 16, in, 16, 0);
    wait_group_events(1, copied + EITHER(lid % 2, lid / 16)); /* ! */
    wait_group_events(1, copied + 1);
    out[id] = scratch[lid];
}

/* error barrier-divergence: without waiting for async_work_group_copy */
kernel void test_copy_never_awaited(ARGUMENTS) {
    IDS;
    scratch[lid] = id;
    barrier(LOCAL);
    event_t copied = async_work_group_copy(out + 16 * group, scratch, 16, 0); /* ! */
    FIX(wait_group_events(1, &copied);)
}

/* error barrier-divergence: went another way */
kernel void test_break_behind_barrier(ARGUMENTS) {
    IDS;
    int at = lid;
    while (1) {
        barrier(LOCAL); /* ! */
        at += 16;
        if (at >= EITHER(40, 48))
            break;
    }
    out[id] = at;
}

/* error barrier-divergence: but work-item (21,0,0) of its group */
kernel void test_return_behind_barrier(ARGUMENTS) {
    IDS;
    int round = 0;
    for (; round < 3 + zero; round++) {
        barrier(LOCAL); /* ! */
        if (id == 21 && round == EITHER(1, 2))
            return;
        if (lid == 0 && round == 2)
            break;
    }
    out[id] = round;
}
