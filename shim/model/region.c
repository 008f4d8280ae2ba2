#include "model/region.h"

#include <string.h>

enum { MOST_ROWS_COMPARED = 1 << 20 };

/* Far enough from overflow that no sum of two ends can. */
#define LARGEST (UINT64_C(1) << 62)

/* Adds `count - 1` steps to a length. False if they overlap, or reach too far. */
static bool extend(uint64_t *length, uint64_t count, uint64_t step)
{
    if (count == 0 || (count > 1 && (step < *length || step > LARGEST / count)))
        return false;
    *length += (count - 1) * step;
    return *length <= LARGEST;
}

struct region region_normal(struct region given)
{
    uint64_t length = given.width;
    if (!length || given.start > LARGEST || !extend(&length, given.rows, given.row_step) ||
        !extend(&length, given.slices, given.slice_step))
        return region_of(0, 0);
    if (given.rows == 1 || given.row_step == given.width)
        given = (struct region){given.start, given.width * given.rows, given.slices, given.slice_step, 1};
    if (given.slices == 1 && (given.rows == 1 || given.row_step == given.width))
        return region_of(given.start, length);
    if (given.slices == 1)
        given.slice_step = given.rows * given.row_step;
    return given;
}

struct byte_range region_row_from(const struct region *region, uint64_t index)
{
    uint64_t row = index / region->width;
    uint64_t start =
        region->start + row / region->rows * region->slice_step + row % region->rows * region->row_step;
    return (struct byte_range){start + index % region->width, start + region->width};
}

/* How many of the region's bytes lie below this offset. */
static uint64_t bytes_below(const struct region *region, uint64_t offset)
{
    if (offset <= region->start)
        return 0;
    offset -= region->start;
    uint64_t slice = offset / region->slice_step, row = offset % region->slice_step / region->row_step;
    uint64_t column = offset % region->slice_step % region->row_step;
    if (slice >= region->slices)
        return region->slices * region->rows * region->width;
    if (row >= region->rows)
        return (slice + 1) * region->rows * region->width;
    return (slice * region->rows + row) * region->width + (column < region->width ? column : region->width);
}

bool region_next_run(const struct region *region, uint64_t offset, struct byte_range *run)
{
    if (offset >= region_hull(region).end)
        return false;
    *run = region_row_from(region, bytes_below(region, offset));
    return true;
}

/* Tiles of one array that lie side by side, which need no walk through their rows. */
static bool in_separate_columns(const struct region *one, const struct region *other)
{
    uint64_t step = one->row_step;
    if (step != other->row_step || one->slice_step % step || other->slice_step % step)
        return false;
    uint64_t gap = (other->start % step + step - one->start % step) % step;
    return gap >= one->width && step - gap >= other->width;
}

/* Each turn moves to the next byte of one region that is not below the last one seen of the other. */
bool region_overlap(const struct region *one, const struct region *other, struct byte_range *shared)
{
    if (!one->width || !other->width || !byte_ranges_meet(region_hull(one), region_hull(other)) ||
        in_separate_columns(one, other))
        return false;
    struct byte_range last = region_row_from(one, 0);
    for (unsigned turn = 0; turn < 2 * MOST_ROWS_COMPARED; turn++) {
        struct byte_range next;
        if (!region_next_run(turn % 2 ? one : other, last.start, &next))
            return false;
        if (next.start < last.end) {
            *shared = (struct byte_range){next.start, next.end < last.end ? next.end : last.end};
            return true;
        }
        last = next;
    }
    return false;
}

bool region_covers(const struct region *outer, const struct region *inner)
{
    if (region_has_gaps(outer))
        return memcmp(outer, inner, sizeof *outer) == 0;
    return outer->start <= inner->start && region_hull(inner).end <= outer->start + outer->width;
}
