/* A set of bytes that may have gaps: slices of rows, as a rectangle or a part of an image has. */
#ifndef MODEL_REGION_H
#define MODEL_REGION_H

#include <stdbool.h>
#include <stdint.h>

/* It is empty if `width` is 0. Otherwise rows follow each other without overlapping, and so do slices. */
struct region {
    uint64_t start, width;
    uint64_t rows, row_step, slices, slice_step;
};

/* The bytes from `start` up to, and not including, `end`. */
struct byte_range {
    uint64_t start, end;
};

static inline struct region region_of(uint64_t start, uint64_t size)
{
    return (struct region){start, size, 1, size, 1, size};
}

static inline bool region_has_gaps(const struct region *region)
{
    return region->rows > 1 || region->slices > 1;
}

static inline struct byte_range region_hull(const struct region *region)
{
    return (struct byte_range){region->start, region->start + (region->slices - 1) * region->slice_step +
                                                  (region->rows - 1) * region->row_step + region->width};
}

static inline bool byte_ranges_meet(struct byte_range one, struct byte_range other)
{
    return one.start < other.end && other.start < one.end;
}

/* Joins rows and slices that have no gap between them. Empty for what no driver should accept. */
struct region region_normal(struct region given);

/* The bytes from the one with this index, counting no gaps, to the end of its row. */
struct byte_range region_row_from(const struct region *region, uint64_t index);

/* The first run of its bytes from this offset on. False if there is none. */
bool region_next_run(const struct region *region, uint64_t offset, struct byte_range *run);

/* Finds the first run of bytes that both have. It gives up, with false, on millions of rows. */
bool region_overlap(const struct region *one, const struct region *other, struct byte_range *shared);
/* True only if `outer` has all of `inner`, though not always then. */
bool region_covers(const struct region *outer, const struct region *inner);

#endif
