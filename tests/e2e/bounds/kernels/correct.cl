/* Correct code that comes close to being wrong, and syntax that a rewrite could break. */
#include "arguments.h"

typedef struct {
    const int fixed;
    union {
        int whole;
        short halves[2];
    };
    struct {
        float x, y;
    } point;
} record;

typedef struct __attribute__((packed)) {
    char tag;
    int values[2];
} tight;

typedef struct {
    global const int *begin, *end;
} range;

typedef int4 __attribute__((aligned(4))) loose;

enum { FIRST = sizeof(record) / 4 };
constant char greeting[] = "hello";
constant char *constant words[] = {"one", "three"};

int next(int *counter), twice(int value);

int next(int *counter)
{
    return (*counter)++;
}

int twice(int value)
{
    return 2 * value;
}

static inline int nothing(void)
{
    return 0;
}

/* In C99 this is no external definition, so it has to be inlined, checks and all. */
inline int ends(global const int *values, int count)
{
    return values[0] + values[1] + values[count - 2] + values[count - 1];
}

int __attribute__((overloadable)) first(global const int *values)
{
    return *values;
}

int __attribute__((overloadable)) first(constant int values[1])
{
    return values[0];
}

global const int *find(range within, int value)
{
    for (global const int *at = within.begin; at != within.end; at++)
        if (*at == value)
            return at;
    return 0;
}

record make(int value)
{
    record made = {value, {value + 1}, {1, 2}};
    return made;
}

kernel void test_pointers(ARGUMENTS)
{
    int id = get_global_id(0), n = COUNT + zero, sum = 0, counter = 0;
    global const int *end = &in[n], *away = in - 100000, *p, *q = 0;
    sum += end[-1] + away[100000 + id] + (end - in) + (&*end == end);
    sum += sizeof in[n * 1000] + sizeof(twice(in[n])) + sizeof(find((range){in, in}, 0)) + vec_step(in[n]);
    __typeof__(in[n] + 1) inferred = 1;
    sum += id + 200 < n && in[id + 200] > 0;
    sum += id + 200 >= n || in[id + 200] > 0;
    sum += id + 200 < n ? in[id + 200] : inferred;
    sum += q && *q;
    sum += in[counter++];
    sum += in[next(&counter)];
    sum += in[counter += 3] + nothing() + ends(in, n) + ends(work, n);

    p = q = id & 1 ? in : work;
    p = (id & 2 ? out + OUT_COUNT : work + COUNT) - (p[0] + 1);
    sum += q[n - 1] + (id & 2 ? 0 : *p);
    p = (q = in, q + 1);
    sum += p[n - 2] + first(p) + first(table + TABLE_COUNT - 1);
    p = id & 4 ? 0 : in;
    sum += p ? p[n - 1] : 1;
    sum += *(global const int *)(((size_t)(in + 5) + 15) & ~(size_t)15);
    size_t address = (size_t)in;
    sum += ((global const int *)address)[n - 1];

    range all = {.begin = in, .end = in + n}, copy = all;
    p = find(copy, 3 * id);
    sum += p ? *p : 0;
    sum += copy.end[-1] + *++copy.begin;
    sum += greeting[5 + zero] + words[id & 1][3] + "abc"[3 + zero];
    constant char *text = id & 1 ? "no" : greeting;
    sum += text[2];
    out[id] = sum + counter;
}

kernel void test_aggregates(ARGUMENTS)
{
    int id = get_global_id(0), sum = 0;
    global const record *records = (global const record *)in;
    record own = records[id & 31], pair[2] = {make(id), records[1]};
    own.halves[1 + zero] = 3;
    sum += own.whole + records[2].halves[id & 1] + pair[id & 1].whole + make(id).fixed + (records + 3)->whole;
    sum += ((global const tight *)in)[110].values[1 + zero] + ((global const loose *)(in + 1))[zero].w;
    sum += ((global const int4 *)in)[62].y + ((global const int4 *)in)[62].lo.x;

    int grid[3][4] = {{1, 2}, [2] = {3}}, (*row)[4] = grid + 1, a = in[0], b = in[1], *flat = grid[0];
    sum += row[1][zero] + flat[11 + zero] + (*row)[3] + a + b;
    int4 vector = (int4)(in[1], in[2], vload2(id, in)), vectors[2] = {vector, vector.wzyx};
    vectors[id & 1].xz += (int2)(1, 2);
    (vectors[zero].s01).y++;
    vector[id & 3] = 9;
    vstore4(vector + (int4)(in[id]), 1, flat);
    sum += vectors[0].x + vectors[1].z + vector[3 - (id & 3)] + vectors[zero][1];
    bool flags[2] = {false, true};
    char small[2] = {127, 1};
    sum += flags[id & 1] + (small[zero] += small[1]);
    switch (in[id] & 3) {
    case FIRST - 4:
        sum += in[1];
        break;
    default:
        goto done;
    }
    sum++;
done:
    out[id] = sum;
}

kernel void test_stores_through_stored_pointers(ARGUMENTS)
{
    local int tile[16];
    int own[4] = {0}, lane = get_local_id(0);
    int *privates[2] = {0, own + 2};
    local int *locals[2] = {0, tile + lane};
    global int *globals[2] = {0, out + get_global_id(0)};
    privates[1 + zero][-1] = lane;
    *locals[1 + zero] = 2 * lane;
    barrier(CLK_LOCAL_MEM_FENCE);
    *globals[1 + zero] = own[1] + tile[15 - lane];
}

kernel void add_row(global int *to, local int *from);

kernel void test_groups(ARGUMENTS)
{
    local int tile[4][4];
    local int total;
    int id = get_global_id(0), lane = get_local_id(0);
    event_t events[2];
    events[zero] = async_work_group_copy(scratch, in + COUNT - SCRATCH_COUNT, SCRATCH_COUNT, 0);
    events[1] = async_work_group_strided_copy(tile[0], in + 9, 16, 16, 0);
    events[1] = async_work_group_copy(scratch + SCRATCH_COUNT, in + 9999, zero, events[1 + zero]);
    wait_group_events(2, events);
    prefetch(in + COUNT, 1);
    if (lane == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&total, tile[lane / 4][lane % 4]);
    for (int width = 8; width > 0; width /= 2) {
        if (lane < width)
            scratch[lane] += scratch[lane + width];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[id] = total;
    atomic_max(work + COUNT - 1, id);
    add_row(out, scratch);
}

kernel void add_row(global int *to, local int *from)
{
    to[get_global_id(0)] += from[0];
}

#define ROUNDS 4

kernel void test_arithmetic(ARGUMENTS)
{
#pragma OPENCL FP_CONTRACT ON
    int id = get_global_id(0), n = COUNT + zero, k, exponent;
    global float *result = (global float *)out + id;
    float parts[2], sum = 0;
    *result = 0.1f;
    /* The product and the sum must round as they do in the original. */
    *result += in[id] / 7.0f * (table[id % TABLE_COUNT] / 3.0f);
    sum += sincos(*result, parts) + modf(*result, &parts[1 + zero]) + frexp(*result, &exponent);
    vstore_half2((float2)(parts[0], parts[1]), id, (global half *)work);

#pragma unroll ROUNDS
    for (int i = 0; i < 2 * ROUNDS; i++)
        sum += in[i * 3 + id];
    for (k = 0; k < 400; k++) {
        if (k == n)
            break;
        if (k & 1)
            continue;
        sum += in[k];
    }
    if (id & 1)
        for (size_t i = 1; i <= 5; i += 2)
            sum += table[TABLE_COUNT - i];
    else
        for (int i = -3; i < 3; ++i)
            if (id + i >= 0)
                sum += in[id + i];
    for (int i = 0; i < zero; i++)
        sum += in[i + 9999];
    *result += sum + k + exponent;
}
