#include "unit.h"

#include "common/hash_map.h"
#include "model/sample.h"

enum { COUNT = 1000, ROUNDS = 2000 };

/* The kind of an array of COUNT values, each an expression in i. */
#define KIND_OF(type, value)                   \
    __extension__({                            \
        static type array[COUNT];              \
        for (int i = 0; i < COUNT; i++)        \
            array[i] = (value);                \
        sample_take(array, sizeof array).kind; \
    })

/* Between -1 and 1. */
static double noise(int seed, int i)
{
    return (double)(int64_t)hash_mix(hash_mix(hash_mix(7, seed), i), 1) / 0x1p63;
}

TEST(integers_and_doubles_are_recognised)
{
    assert_int_equal(KIND_OF(int32_t, i), SAMPLE_INTEGERS);
    assert_int_equal(KIND_OF(int32_t, i % 7 - 3), SAMPLE_INTEGERS);
    assert_int_equal(KIND_OF(int64_t, 1), SAMPLE_INTEGERS);
    assert_int_equal(KIND_OF(double, i), SAMPLE_ROUND_DOUBLES);
    for (int seed = 0; seed < 20; seed++)
        assert_int_equal(KIND_OF(double, noise(seed, i)), SAMPLE_DOUBLES);
}

TEST(floats_are_taken_for_neither)
{
    assert_int_equal(KIND_OF(float, 0), SAMPLE_ANYTHING);
    assert_int_equal(KIND_OF(float, i), SAMPLE_ANYTHING);
    assert_int_equal(KIND_OF(int32_t, -1), SAMPLE_ANYTHING);
    assert_int_equal(KIND_OF(float, i < 8 ? 1e-42F : 0), SAMPLE_ANYTHING);
    for (int seed = 0; seed < ROUNDS; seed++)
        assert_int_equal(KIND_OF(float, (float)(noise(seed, i) * (1 << seed % 30))), SAMPLE_ANYTHING);
}

TEST(too_little_or_unreadable_memory_says_nothing)
{
    assert_int_equal(sample_take((int32_t[]){1, 2, 3, 4}, 16).kind, SAMPLE_ANYTHING);
    assert_int_equal(sample_take((void *)64, 4096).kind, SAMPLE_ANYTHING);
}
