/* Correct code whose names are also those of built-in functions, or of the twin's runtime. */
#include "arguments.h"

#define OVERLOAD __attribute__((overloadable))
#define origin 1
#define state(x) x

typedef short clb_u32;
enum { CLB_GLOBAL = 40, CLB_NULL };
struct clb_record {
    int clb_field;
};

int OVERLOAD clamp(int2 range, int value)
{
    return max(range.x, min(range.y, value));
}

float OVERLOAD step(int2 pair, int unused)
{
    return pair.x + pair.y;
}

int OVERLOAD mix(int from, int to, int part)
{
    return from + (to - from) * part;
}

void OVERLOAD atomic_add(volatile global float *sum, float term)
{
    volatile global int *bits = (volatile global int *)sum;
    int old;
    do
        old = *bits;
    while (atomic_cmpxchg(bits, old, as_int(as_float(old) + term)) != old);
}

/* The runtime calls these two. */
int OVERLOAD atomic_inc(int *own, int by)
{
    return *own += by;
}

float OVERLOAD mad_sat(float a, float b, float c)
{
    return fmin(a * b + c, 1.0f);
}

int clb_u64(global const int *__clb, int __clb_p)
{
    return __clb[__clb_p];
}

kernel void test_overloads(ARGUMENTS)
{
    int id = get_global_id(0), own = id;
    atomic_add((global float *)work, 1.0f);
    atomic_add(work + 1, id);
    atomic_inc(work + 2);
    out[id] = 100 * mix(1.0f, 3.0f, 0.25f + zero) + mix(id, 9, 2) + clamp((int2)(3, 9), id) + clamp(id, 5, 7) +
              step((int2)(id), 0) + step(0.5f, (float)id) + atomic_inc(&own, 2) + mad_sat(0.5f, 4.0f, 1.0f) +
              mad_sat(id, id, id);
}

kernel void test_names(ARGUMENTS)
{
    struct clb_record clb_results[2] = {{CLB_GLOBAL}, {CLB_NULL}};
    clb_u32 __clb_q = state(origin);
    global const int *clb_size = in;
    for (int clb_i = 0; clb_i < 3; clb_i++)
        __clb_q += clb_size[clb_i];
    clb_size = clb_size + 1;
    out[get_global_id(0)] = clb_results[1 + zero].clb_field + clb_u64(clb_size, __clb_q) + sizeof(clb_u32);
}
