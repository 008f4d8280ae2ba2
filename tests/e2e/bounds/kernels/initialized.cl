/* These kernels leave values unwritten, but at most copy them. */
#include "arguments.h"

#define ID get_global_id(0)
#define LANE get_local_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

typedef struct {
    char tag;
    int count;
    float3 at;
} padded;

padded fill(int x)
{
    padded made;
    made.tag = 1;
    made.count = x;
    made.at = x;
    return made;
}

kernel void test_padding(ARGUMENTS)
{
    local padded items[16];
    padded own, pair[2];
    own.tag = 2;
    own.count = in[ID];
    items[LANE] = own;
    SYNC;
    pair[zero] = pair[1] = items[15 - LANE];
    int first = pair[0].tag + pair[1].count;
    pair[1] = fill(first);
    out[ID] = pair[1].count + pair[1].at.z;
}

kernel void test_partly_filled_tile(ARGUMENTS)
{
    local int tile[16], turned[16];
    int value;
    if (LANE < 10)
        value = in[ID];
    tile[LANE] = value;
    SYNC;
    turned[15 - LANE] = tile[LANE];
    SYNC;
    int mine = turned[LANE];
    out[ID] = LANE >= 6 ? mine + 1 : 0;
    out[ID] += select(0, mine, LANE >= 6) + mine * (LANE >= 6) + (mine & -(LANE >= 6));
    if ((LANE < 6) | (mine > 9))
        out[ID]++;
}

kernel void test_partly_filled_vector(ARGUMENTS)
{
    local int4 rows[16];
    int4 v;
    v.xy = in[ID];
    v.w = 3;
    rows[LANE] = v.wzyx;
    int4 doubled = rows[LANE] * 2;
    int8 joined = (int8)(doubled, v);
    int4 chosen = select(v, (int4)7, (int4)(0, 0, -1, 0));
    out[ID] = doubled.x + joined.s3 + joined.hi.lo.y + chosen.z + as_int4(as_float4(v)).x;
}

/* The value that is fetched ahead in the last round is never used. */
kernel void test_fetch_ahead(ARGUMENTS)
{
    int values[5], sum = 0;
    for (int i = 0; i < 4; i++)
        values[i] = in[i];
    int next = values[zero];
    for (int i = 0; i < 4 + zero; i++) {
        int now = next;
        next = values[i + 1] * 3;
        sum += now;
    }
    out[ID] = sum;
}

kernel void test_word_in_pieces(ARGUMENTS)
{
    uint words[2], bytes[1];
    for (int i = 0; i < 4 + zero; i++)
        words[zero] = (words[zero] & ~(255u << 8 * i)) | i << 8 * i;
    ((uchar *)bytes)[zero] = 9;
    out[ID] = words[0] + (bytes[0] & 255) + (uchar)bytes[zero];
}

kernel void test_group_copies(ARGUMENTS)
{
    local int spaced[16];
    event_t done = async_work_group_copy(scratch, in, 48, 0);
    done = async_work_group_strided_copy(spaced, in, 16, 3, done);
    wait_group_events(1, &done);
    out[ID] = scratch[47 - LANE] + spaced[LANE];
}

kernel void test_built_in_writes(ARGUMENTS)
{
    float whole, cosine, four[4];
    int exponent, cleared[3], copied[3];
    float sum = modf(2.5f, &whole) + sincos(0.0f, &cosine) + frexp(8.0f, &exponent);
    vstore4((float4)1, 0, four);
    __builtin_memset(cleared, 0, sizeof cleared);
    __builtin_memcpy(copied, cleared, sizeof copied);
    atomic_xchg(&scratch[LANE], 4);
    out[ID] = sum + whole + cosine + exponent + four[3 + zero] + copied[2] + scratch[LANE];
}

typedef struct {
    int *own;
    local int *shared;
} pointers;

void write_through(pointers to)
{
    *to.own = 1;
    to.shared[LANE] = 2;
}

kernel void test_stored_pointers(ARGUMENTS)
{
    local int row[16], other[16];
    local int *local published;
    int own, far[2];
    pointers to = {&own, row};
    write_through(to);
    *(int *)((size_t)far + 4 * zero) = 3;
    if (LANE == 0)
        published = other;
    SYNC;
    published[LANE] = 4;
    out[ID] = own + row[LANE] + far[0] + other[LANE];
}

int ignore(int unused, int used)
{
    return used;
}

kernel void test_paths(ARGUMENTS)
{
    int a, b, c, never, aligned __attribute__((aligned(8)));
    switch (LANE % 3) {
    case 0:
        a = 1;
        break;
    default:
        a = 2;
    }
    if (LANE & 1)
        b = 1;
    for (int i = 0; i < 2 + zero; i++) {
        int listed = {1};
        out[ID] += listed;
        listed = never;
        c = i;
    }
    aligned = c;
    zero = in[zero];
    out[ID] += a + (LANE & 1 && b) + aligned + ignore(never, zero) + sizeof ignore(never, 1);
}

kernel void test_union(ARGUMENTS)
{
    union {
        int whole;
        char bytes[8];
    } both;
    both.whole = in[ID];
    out[ID] = both.bytes[zero] + both.bytes[3];
}

kernel void test_jump_into_loop(ARGUMENTS)
{
    int rounds = 3;
    scratch[LANE] = 0;
    switch (1 + zero) {
    case 0:
        do {
            scratch[LANE] += in[rounds];
    case 1:
            scratch[LANE]++;
        } while (--rounds);
    }
    out[ID] = scratch[LANE];
}

kernel void test_constant_place_in_a_local_array(ARGUMENTS)
{
    local short halves[3];
    if (LANE < 3)
        halves[LANE] = 0x4000 + in[LANE];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = 512 * vload_half(1, (local half *)halves + 1);
}
