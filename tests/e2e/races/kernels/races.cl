#include "cases.h"

/* error data-race: wrote flag at; in a loop also before its next round */
kernel void test_flag_reused(ARGUMENTS) {
    IDS;
    local int flag;
    int sum = 0;
    for (int round = 0; round < 4 + zero; round++) {
        if (lid == 0)
            flag = in[round]; /* ! */
        barrier(LOCAL);
        sum += flag; /* ! */
        FIX(barrier(LOCAL);)
    }
    out[id] = sum;
}

/* error data-race: need not run in step */
kernel void test_lockstep(ARGUMENTS) {
    IDS;
    volatile local int *sums = scratch;
    sums[lid] = in[id];
    barrier(LOCAL);
    if (lid < 2) sums[lid] += sums[lid + 2]; /* ! */
    FIX(barrier(LOCAL);)
    if (lid < 1) sums[lid] += sums[lid + 1]; /* ! */
    if (lid < 1) out[group] = sums[0];
}

/* error data-race: add CLK_LOCAL_MEM_FENCE to the barrier */
kernel void test_global_fence_for_local_memory(ARGUMENTS) {
    IDS;
    scratch[lid] = id; /* ! */
    barrier(EITHER(GLOBAL, LOCAL));
    out[id] = scratch[lid ^ 1]; /* ! */
}

/* error data-race: add CLK_LOCAL_MEM_FENCE to the barrier */
kernel void test_no_fence(ARGUMENTS) {
    IDS;
    scratch[lid] = id; /* ! */
    barrier(EITHER(0, LOCAL));
    out[id] = scratch[lid ^ 1]; /* ! */
}

/* error data-race: put barrier(CLK_LOCAL_MEM_FENCE) */
kernel void test_fence_is_no_barrier(ARGUMENTS) {
    IDS;
    scratch[lid] = id; /* ! */
    EITHER(mem_fence, barrier)(LOCAL);
    out[id] = scratch[lid ^ 1]; /* ! */
}

/* error data-race: work-item (5,0,0) wrote work[5]; work-item (37,0,0) read it; in different groups */
kernel void test_barrier_between_groups(ARGUMENTS) {
    IDS;
    work[id] = id; /* ! */
    barrier(GLOBAL);
    if (id == 37)
        out[id] = work[EITHER(5, 38)]; /* ! */
}

/* error data-race: work-item (9,0,0) wrote work[9]; work-item (8,0,0) read it */
kernel void test_write_after_read(ARGUMENTS) {
    IDS;
    int next = work[id == 8 ? 9 : id]; /* ! */
    FIX(barrier(GLOBAL);)
    work[id] = next + 1; /* ! */
}

/* error data-race: wrote scratch[7] */
kernel void test_writer_is_one_of_the_readers(ARGUMENTS) {
    IDS;
    scratch[lid] = id;
    barrier(LOCAL);
    int pivot = scratch[7]; /* ! */
    FIX(barrier(LOCAL);)
    if (lid == 15)
        scratch[7] = pivot + 1; /* ! */
    out[id] = pivot;
}

/* error data-race: wrote out[; an element of its own */
kernel void test_local_id_for_global_id(ARGUMENTS) {
    IDS;
    out[EITHER(lid, id)] = id; /* ! */
}

/* error data-race: wrote count; atomically changed */
kernel void test_counter_cleared_late(ARGUMENTS) {
    IDS;
    local int count;
    if (lid == 0)
        count = 0; /* ! */
    FIX(barrier(LOCAL);)
    atomic_inc(&count); /* ! */
    barrier(LOCAL);
    out[id] = count;
}

/* error data-race: atomically changed scratch[0]; read it */
kernel void test_counter_read_early(ARGUMENTS) {
    IDS;
    scratch[lid] = 0;
    barrier(LOCAL);
    atomic_add(scratch, id); /* ! */
    FIX(barrier(LOCAL);)
    out[id] = scratch[0]; /* ! */
}

/* error data-race: atomically changed work[1] */
kernel void test_swap_that_succeeds(ARGUMENTS) {
    IDS;
    if (id == 3)
        atomic_cmpxchg(work + 1, EITHER(5, 6), 9); /* ! */
    else
        out[id] = work[1]; /* ! */
}

/* error data-race: wrote work[; + 2 bytes */
kernel void test_bytes(ARGUMENTS) {
    IDS;
    global uchar *bytes = (global uchar *)work;
    if (id == 2)
        *(global short *)(bytes + EITHER(2, 64)) = -1; /* ! */
    if (id != 3)
        bytes[id == 7 ? 2 : id == 2 ? 7 : id] = id; /* ! */
}

typedef struct { char tag, mark; short part; int whole; } item;

/* error data-race: wrote items[3] + 1 byte */
kernel void test_fields(ARGUMENTS) {
    IDS;
    local item items[4];
    if (lid < 4) items[lid].tag = 1 + lid;
    if (lid / 4 == 1) items[lid % 4].mark = lid; /* ! */
    if (lid / 4 == 2) items[lid % 4].part = lid;
    if (lid == 12) items[3].EITHER(mark, whole) = 99; /* ! */
    barrier(LOCAL);
    out[id] = items[lid % 4].tag + items[lid % 4].part;
}

/* error data-race: wrote work[2] */
kernel void test_lanes(ARGUMENTS) {
    IDS;
    global int4 *vectors = (global int4 *)work;
    if (id == 0) vectors[0].xz = 77; /* ! */
    if (id == 1) vectors[0].y += 1;
    if (id == 2) vectors[0].EITHER(z, w) = 3; /* ! */
}

/* error data-race: wrote work[ */
kernel void test_vectors_of_three(ARGUMENTS) {
    IDS;
    EITHER(vstore4((int4)(id), 0, work + 3 * id), vstore3((int3)(id), id, work)); /* ! */
}

void put(local int *to, int value) {
    *to = value; /* ! test_helper_functions */
}

/* error data-race: wrote second[ */
kernel void test_helper_functions(ARGUMENTS) {
    IDS;
    local int first[16], second[16];
    put(first + lid, id);
    put(second + lid, id);
    FIX(barrier(LOCAL);)
    out[id] = first[lid] + second[lid ^ 2]; /* ! */
}

/* note data-race: the same value; harmless */
kernel void test_same_value(ARGUMENTS) {
    IDS;
    if (EITHER(in[id] % 2, id == 1))
        out[0] = 1; /* ! */
}

/* error data-race: an asynchronous copy; before the copy was awaited; wait_group_events */
kernel void test_read_under_copy(ARGUMENTS) {
    IDS;
    event_t copied = async_work_group_copy(scratch, in + 16 * group, 16, 0); /* ! */
    EITHER(barrier(LOCAL), wait_group_events(1, &copied));
    out[id] = scratch[lid]; /* ! */
    EITHER(wait_group_events(1, &copied), );
}

/* error data-race: an asynchronous copy; wrote scratch[ */
kernel void test_copy_without_barrier(ARGUMENTS) {
    IDS;
    scratch[15 - lid] = id; /* ! */
    FIX(barrier(LOCAL);)
    event_t copied = async_work_group_copy(out + 16 * group, scratch, 16, 0); /* ! */
    wait_group_events(1, &copied);
}

/* error data-race: before the copy was awaited */
kernel void test_source_changed_under_copy(ARGUMENTS) {
    IDS;
    scratch[lid] = id;
    barrier(LOCAL);
    event_t copied = async_work_group_strided_copy(work + 32 * group, scratch, 16, 2, 0); /* ! */
    work[2 * id + 1] = scratch[lid];
    FIX(wait_group_events(1, &copied);)
    scratch[lid] = 0; /* ! */
    EITHER(wait_group_events(1, &copied), );
}

typedef struct { char tag; float3 at[2]; } padded;

/* note data-race: the same value */
kernel void test_same_struct_and_pointer(ARGUMENTS) {
    IDS;
    local padded common;
    global const int *local start;
    padded own;
    __builtin_memset(&own, id, sizeof own);
    own.tag = 1;
    own.at[0].xyz = own.at[1].xyz = group;
    if (EITHER(1, lid == 0)) {
        common = own; /* ! */
        start = in + group; /* ! */
    }
    FIX(barrier(LOCAL);)
    out[id] = common.tag + *start;
}

/* error data-race: wrote work[ */
kernel void test_other_struct(ARGUMENTS) {
    IDS;
    item own = {1, 2, 3, id};
    ((global item *)work)[EITHER(id / 2, id)] = own; /* ! */
}

/* warning data-race: volatile is enough on most devices */
kernel void test_volatile_read_of_an_atomic_flag(ARGUMENTS) {
    volatile global int *flag = work;
    if (get_global_id(0) == 5)
        atomic_xchg(flag, 0); /* ! */
    out[get_global_id(0)] = EITHER(*flag, atomic_or(flag, 0)); /* ! */
}

/* The reads in these need no check where a barrier parts them from every write. */

/* error data-race: wrote scratch[ */
kernel void test_next_tile_too_early(ARGUMENTS) {
    IDS;
    for (int round = 0; round < 2 + zero; round++) {
        scratch[lid] = id + round; /* ! */
        barrier(LOCAL);
        for (int k = 0; k < 16; k++)
            out[id] += scratch[k]; /* ! */
        FIX(barrier(LOCAL);)
    }
}

/* error data-race: wrote scratch[ */
kernel void test_continue_skips_the_barrier(ARGUMENTS) {
    IDS;
    for (int round = 0; round < 2 + zero; round++) {
        scratch[lid] = id + round; /* ! */
        barrier(LOCAL);
        out[id] += scratch[15 - lid]; /* ! */
        if (round == EITHER(zero, 5))
            continue;
        barrier(LOCAL);
    }
}

int exchange(local int *cells, int lid, int value) {
    cells[lid] = value; /* ! test_helper_called_twice */
    barrier(LOCAL);
    return cells[15 - lid]; /* ! test_helper_called_twice */
}

/* error data-race: wrote scratch[ */
kernel void test_helper_called_twice(ARGUMENTS) {
    IDS;
    int first = exchange(scratch, lid, id);
    FIX(barrier(LOCAL);)
    out[id] = exchange(scratch, lid, first + 1);
}
