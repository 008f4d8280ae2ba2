#include "unit.h"

#include "common/hash_map.h"
#include "model/region.h"

enum { SPAN = 512, TRIALS = 20000 };

static uint64_t draw(uint64_t sides)
{
    static uint64_t state;
    return (hash_mix(0, ++state) >> 32) % sides;
}

/* Also marks its bytes. */
static struct region draw_region(bool bytes[SPAN])
{
    struct region given = {draw(60), 1 + draw(6), 1 + draw(4), .slices = 1 + draw(3)};
    given.row_step = given.width + draw(2) * draw(9);
    given.slice_step = given.rows * given.row_step + draw(2) * draw(9);
    for (uint64_t i = 0; i < given.width * given.rows * given.slices; i++)
        bytes[given.start + i % given.width + i / given.width % given.rows * given.row_step +
              i / given.width / given.rows * given.slice_step] = true;
    return region_normal(given);
}

TEST(the_overlap_of_two_regions_starts_at_their_first_common_byte)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        bool in_one[SPAN] = {0}, in_other[SPAN] = {0}, covers = true;
        struct region one = draw_region(in_one), other = draw_region(in_other);
        uint64_t first = SPAN;
        for (uint64_t byte = SPAN; byte--;) {
            first = in_one[byte] && in_other[byte] ? byte : first;
            covers &= in_one[byte] || !in_other[byte];
        }
        struct byte_range shared = {SPAN, SPAN};
        assert_int_equal(region_overlap(&one, &other, &shared), first < SPAN);
        assert_int_equal(shared.start, first);
        for (uint64_t byte = shared.start; byte < shared.end; byte++)
            assert_true(in_one[byte] && in_other[byte]);
        assert_true(covers || !region_covers(&one, &other));
    }
}

TEST(a_region_that_no_driver_accepts_is_empty)
{
    static const struct region absurd[] = {{0, 8, 2, 4, 1, 0},          {0, 8, 2, 8, 2, 8},
                                           {0, 8, 0, 8, 1, 8},          {UINT64_MAX, 8, 1, 8, 1, 8},
                                           {0, UINT64_MAX, 1, 0, 1, 0}, {0, 8, UINT64_MAX, 8, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(absurd); i++)
        assert_int_equal(region_normal(absurd[i]).width, 0);
}
