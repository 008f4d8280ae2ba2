/* Each kernel uses a value that nothing wrote. A tag has the object and the offset of the read; * is any offset. */
#include "arguments.h"

#define ID get_global_id(0)
#define LANE get_local_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

typedef struct {
    char tag;
    int count;
    float2 at;
} item;

kernel void test_local_sum(ARGUMENTS)
{
    local int sums[16];
    if (LANE != 15)
        sums[LANE] = in[ID];
    SYNC;
    if (LANE < 8)
        sums[LANE] += sums[LANE + 8]; /* ? sums 60 */
    SYNC;
    out[ID] = sums[0];
}

kernel void test_local_argument(ARGUMENTS)
{
    scratch[LANE] = 1;
    SYNC;
    out[ID] = 2 * scratch[LANE + 1]; /* ? scratch 64 */
}

/* What one group wrote is not there for the next. */
kernel void test_local_of_other_group(ARGUMENTS)
{
    local int flag;
    if (ID == 0)
        flag = 1;
    SYNC;
    if (flag) /* ? flag 0 */
        out[ID] = 1;
}

kernel void test_local_histogram(ARGUMENTS)
{
    local int bins[16];
    atomic_inc(&bins[in[ID] % 16]); /* ? bins * */
    SYNC;
    out[ID] = bins[LANE];
}

kernel void test_scalars(ARGUMENTS)
{
    int sum, choice, index, late;
    for (int i = 0; i < 3 + zero; i++)
        sum += in[i]; /* ? sum 0 */
    out[ID] = sum;
    if (zero)
        choice = index = late = 1;
    if (choice > 0) /* ? choice 0 */
        out[ID]++;
    out[ID] += in[index & 7]; /* ? index 0 */
    int copy = late;          /* ? late 0 */
    float halved = copy * 0.5f;
    out[ID] += halved;
}

kernel void test_scalar_as_result(ARGUMENTS)
{
    int found;
    if (in[ID] > 30)
        found = 1;
    out[ID] = found; /* ? warning found 0 */
}

kernel void test_new_in_each_round(ARGUMENTS)
{
    for (int i = 0; i < 2 + zero; i++) {
        int one, several[2];
        if (i == 0)
            one = several[zero] = 5;
        out[ID] += one;           /* ? one 0 */
        out[ID] += several[zero]; /* ? several 0 */
    }
}

kernel void test_private_array(ARGUMENTS)
{
    int counts[8], fixed[3];
    for (int i = 1; i < 8; i++)
        counts[i] = 0;
    counts[zero]++; /* ? counts 0 */
    fixed[0] = fixed[1] = counts[LANE % 8];
    out[ID] = fixed[0] + fixed[1] + fixed[2]; /* ? fixed 8 */
}

kernel void test_lanes(ARGUMENTS)
{
    float4 v, w, picked;
    v.xyz = (float3)(in[ID]);
    out[ID] = dot(v, (float4)1); /* ? v 12 */
    w.lo = 1;
    float4 moved = w.wzyx; /* ? w 8 */
    out[ID] += moved.w + moved.y;
    picked.x = 1;
    out[ID] += picked[1 + zero]; /* ? picked 4 */
    out[ID] += as_int4(w).z;     /* ? w 8 */
}

kernel void test_vector_load(ARGUMENTS)
{
    if (LANE < 3)
        vstore2((int2)1, LANE, scratch);
    SYNC;
    int8 all = vload8(0, scratch); /* ? scratch 24 */
    out[ID] = all.s0 + all.s7;
}

void set_if(int *to, int condition)
{
    if (condition)
        *to = 1;
}

int unless_zero(int x)
{
    int result;
    if (x)
        result = x;
    return result; /* ? result 0 */
}

int twice(int x)
{
    return 2 * x;
}

kernel void test_functions(ARGUMENTS)
{
    int maybe, given;
    set_if(&maybe, zero);
    out[ID] = maybe + 1; /* ? maybe 0 */
    out[ID] += unless_zero(zero);
    out[ID] += twice(given); /* ? given 0 */
}

kernel void test_struct_fields(ARGUMENTS)
{
    local item items[16];
    item own;
    own.tag = 1;
    own.at = 2;
    items[LANE] = own;
    item back = items[LANE];
    out[ID] = back.tag + back.count; /* ? back 4 */
}

kernel void test_part_of_a_word(ARGUMENTS)
{
    int word[1];
    ((char *)word)[zero] = 1;
    out[ID] = word[0] + 1; /* ? word 0 */
}

kernel void test_through_a_copy(ARGUMENTS)
{
    int own[2];
    own[0] = 1;
    scratch[LANE] = own[1 + zero];
    out[ID] = (float)scratch[LANE] > 1; /* ? scratch * */
}

kernel void test_short_group_copy(ARGUMENTS)
{
    event_t done = async_work_group_copy(scratch, in, 15, 0);
    wait_group_events(1, &done);
    out[ID] = scratch[LANE] - 1; /* ? scratch 60 */
}

kernel void test_stored_pointer(ARGUMENTS)
{
    local int left[16], right[16];
    local int *sides[2] = {left, right};
    sides[zero][LANE] = 1;
    out[ID] = left[LANE] + sides[1 + zero][LANE]; /* ? right * */
}

/* A loop goes without checks only once all of the tile that it reads is written. */
kernel void test_last_word_of_a_tile(ARGUMENTS)
{
    local int full[19], partial[19];
    for (int i = LANE; i < 19; i += 16) {
        full[i] = i;
        if (i < 18)
            partial[i] = i;
    }
    SYNC;
    int sum = 0;
    for (int round = 0; round < 4 + zero; round++) {
        local int *tile = round < 3 ? full : partial;
        for (int k = 0; k < 19; k++)
            sum += tile[k]; /* ? partial 72 */
    }
    out[ID] = sum;
}

kernel void test_constant_place_in_a_local_array(ARGUMENTS)
{
    local short halves[3];
    if (LANE < 2)
        halves[LANE] = 0x4000;
    SYNC;
    out[ID] = vload_half(1, (local half *)halves + 1) > 1; /* ? halves 4 */
}
