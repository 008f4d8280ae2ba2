/* Every way to reach memory, gone wrong. A comment gives what must be found on its line:
 * kind, object, offset and bytes, with "misaligned" in front if it is not out of bounds. */
#include "arguments.h"

typedef struct {
    int key;
    float weights[3];
} item;

typedef struct __attribute__((packed)) {
    char tag;
    int value;
} tight;

constant int primes[4] = {2, 3, 5, 7};

kernel void test_spaces(ARGUMENTS)
{
    local int tile[16];
    local float grid[4][4];
    int own[8] = {0}, sum = 0, n = COUNT + zero;
    if (get_global_id(0) != 37)
        return;
    sum += in[n];                 /* ! read in 1000 4 */
    work[n + 1] = 1;              /* ! write work 1004 4 */
    sum += in[zero - 1];          /* ! read in -4 4 */
    work[n * 4000000] = 1;        /* ! write work 4000000000 4 */
    sum += table[50 + zero];      /* ! read table 200 4 */
    sum += primes[4 + zero];      /* ! read primes 16 4 */
    scratch[48 + zero] = 1;       /* ! write scratch 192 4 */
    tile[zero - 1] = 1;           /* ! write tile -4 4 */
    grid[3][4 + zero] = 1;        /* ! write grid 64 4 */
    own[8 + zero] = 1;            /* ! write own 32 4 */
    sum += own[9];                /* ! read own 36 4 */
    sum += "abc"[4 + zero];       /* ! read string 4 1 */
    sum += (&n)[1 + zero];        /* ! read n 4 4 */
    atomic_inc(work + n);         /* ! atomic work 1000 4 */
    atomic_add(&tile[16], 2);     /* ! atomic tile 64 4 */
    atom_cmpxchg(work - 1, 0, 1); /* ! atomic work -4 4 */
    out[0] = sum + own[zero];
}

kernel void test_expressions(ARGUMENTS)
{
    global item *items = (global item *)work;
    global int4 *vectors = (global int4 *)work;
    global const int *walker = in + 249;
    global int *nothing = 0;
    int sum = 0, n = COUNT + zero;
    int4 own = 0;
    if (get_global_id(0) != 37)
        return;
    sum += *(in + n);                           /* ! read in 1000 4 */
    sum += n[in];                               /* ! read in 1000 4 */
    sum += *walker++;
    sum += *walker++;                           /* ! read in 1000 4 */
    work[n] += 2;                               /* ! write work 1000 4 */
    work[n]++;                                  /* ! write work 1000 4 */
    --*(work + n);                              /* ! write work 1000 4 */
    sum += ((global const char *)in)[4 * n];    /* ! read in 1000 1 */
    sum += (items + 63)->key;                   /* ! read work 1008 4 */
    items[62].weights[1 + zero] = 1;            /* ! write work 1000 4 */
    item copy = items[62];                      /* ! read work 992 16 */
    items[63] = copy;                           /* ! write work 1008 16 */
    sum += vectors[62].z;                       /* ! read work 1000 4 */
    vectors[63].hi = 1;                         /* ! write work 1016 8 */
    (vectors + 63)->y = 1;                      /* ! write work 1012 4 */
    sum += vectors[62][3 + zero];               /* ! read work 1004 4 */
    own[4 + zero] = 1;                          /* ! write own 16 4 */
    sum += ((global tight *)work)[200].value;   /* ! read work 1001 4 */
    sum += as_int(as_float(in[n]));             /* ! read in 1000 4 */
    sum += *(zero ? work : out + 64);           /* ! read out 256 4 */
    sum += *(global int *)((size_t)work + 1000); /* ! read work 1000 4 */
    sum += nothing[2];                          /* ! read None 8 4 */
    sum += work[in[n] + 1];                     /* ! read in 1000 4 */
    sum += ((global int4 *)(work + 1))[zero].x; /* ! misaligned read work 4 4 */
    *(global int4 *)(work + 2 + zero) = 0;      /* ! misaligned write work 8 16 */
    *(local int *)((local char *)scratch + 2 + zero) = 0; /* ! misaligned write scratch 2 4 */
    out[0] = sum + own.x;
}

kernel void test_built_ins(ARGUMENTS)
{
    global float *floats = (global float *)work;
    global half *halves = (global half *)work;
    local int tile[16];
    float own[2], sum = 0;
    int n = COUNT + zero;
    event_t event = async_work_group_copy(tile, in + 240, 11, 0);       /* ! read in 960 44 */
    event = async_work_group_copy(tile, in, 17 + zero, event);          /* ! write tile 0 68 */
    event = async_work_group_strided_copy(work, tile, 6, 50, event);    /* ! write work 0 1004 */
    wait_group_events(1, &event);
    if (get_global_id(0) != 37)
        return;
    sum += vload4(62, in).x;                 /* ! read in 992 16 */
    sum += vload3(83, in).x;                 /* ! read in 996 12 */
    sum += vload2(1 + zero, own).x;          /* ! read own 8 8 */
    sum += vload16(3, table).x;              /* ! read table 192 64 */
    vstore8((int8)1, 6, scratch);            /* ! write scratch 192 32 */
    sum += vload_half(2 * n, halves);        /* ! read work 1000 2 */
    sum += vload_half3(166, halves).x;       /* ! read work 996 6 */
    sum += vloada_half3(125, halves).x;      /* ! read work 1000 6 */
    vstore_half_rtz(1.0f, 500, halves);      /* ! write work 1000 2 */
    vstorea_half4((float4)1, 125, halves);   /* ! write work 1000 8 */
    vstorea_half4((float4)1, 0, halves + 1); /* ! misaligned write work 2 8 */
    sum += sincos(sum, floats + n);          /* ! write work 1000 4 */
    sum += frexp(sum, scratch + 48);         /* ! write scratch 192 4 */
    sum += fract(sum, own + 2 + zero);       /* ! write own 8 4 */
    sum += remquo(sum, 2.0f, work - 1);      /* ! write work -4 4 */
    out[0] = sum;
}

typedef struct {
    global int *cells;
    local int *near;
} view;

int fetch(global const int *from, int index)
{
    return from[index]; /* ! read in 1000 4 */
}

void clear(int values[], int index)
{
    values[index] = 0; /* ! write own 16 4 */
}

global int *either(int first, global int *a, global int *b)
{
    return first ? a : b;
}

void advance(global int **pointer, int by)
{
    *pointer += by;
}

kernel void inner(global int *to, int index)
{
    to[index] = 1; /* ! write work 1000 4 */
}

#define AT(array, index) array[index]
#define STORE(array, index, value) \
    do {                           \
        AT(array, index) = value;  \
    } while (0)

kernel void test_calls(ARGUMENTS)
{
    int own[4], sum = 0, n = COUNT + zero;
    view seen = {work, scratch};
    global int *rows[2] = {out, work}, *moved = work;
    if (get_global_id(0) != 37)
        return;
    sum += fetch(in + 1, n - 1);
    clear(own, 4 + zero);
    *either(zero, work, out + 64) = 1; /* ! write out 256 4 */
    inner(work + 1, n - 1);
    STORE(work, n, 1);                 /* ! write work 1000 4 */
    STORE(out, 0,
          in[n]);                      /* ! read in 1000 4 */
    seen.cells[n] = 1;                 /* ! write work 1000 4 */
    seen.near[48] = 1;                 /* ! write scratch 192 4 */
    /* Wherever the buffers are, this lands in another one. */
    rows[zero][work - out] = 1;        /* ! write out * 4 */
    advance(&moved, n);
    *moved = 1;                        /* ! write work 1000 4 */
    for (int i = 0; i <= n; i++)
        sum += in[i];                  /* ! read in 1000 4 */
    for (int i = 0; i < n; i += 4)
        work[i + 2] = sum;             /* ! write work 1000 4 */
    for (uint i = 0; i < 3; i++)
        sum += table[i * 0x80000000u]; /* ! read table 8589934592 4 */
    out[0] = sum;
}
