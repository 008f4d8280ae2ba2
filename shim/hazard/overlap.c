#include "hazard/overlap.h"

/* The bytes that one command touches in one way. Offsets are in the storage. */
struct byte_set {
    const struct region *region;   /* all of its touch */
    const struct clb_marks *marks; /* the part of that, or NULL */
    unsigned shift;
    unsigned char flags; /* enum touch_flag */
};

static bool has_bit(const clb_u32 *words, uint64_t index)
{
    return words[index / 32] >> index % 32 & 1;
}

/* Within the region, whatever a kernel that went astray has left in the marks. */
static struct byte_range marked_hull(const struct byte_set *set)
{
    uint64_t start = set->region->start, end = set->marks->end;
    return (struct byte_range){start + (clb_u32)~set->marks->first_inverted,
                               start + (end < set->region->width ? end : set->region->width)};
}

/* The first run that the set may have from this offset on. False if there is none. */
static bool next_run(const struct byte_set *set, uint64_t offset, struct byte_range *run)
{
    if (!set->marks)
        return region_next_run(set->region, offset, run);
    struct byte_range hull = marked_hull(set);
    offset = offset > hull.start ? offset : hull.start;
    if (offset >= hull.end)
        return false;
    uint64_t base = set->region->start, last = (hull.end - 1 - base) >> set->shift;
    uint64_t first = (offset - base) >> set->shift;
    while (first <= last && !has_bit(set->marks->touched, first))
        first++;
    uint64_t end = first;
    while (end <= last && has_bit(set->marks->touched, end))
        end++;
    run->start = base + (first << set->shift) > offset ? base + (first << set->shift) : offset;
    run->end = end > last ? hull.end : base + (end << set->shift);
    return first <= last;
}

/* For a byte of one of its runs. */
static bool surely_has(const struct byte_set *set, uint64_t byte)
{
    if (!set->marks)
        return set->flags & TOUCH_CERTAIN;
    struct byte_range hull = marked_hull(set);
    uint64_t offset = byte - set->region->start, granule = offset >> set->shift;
    return (!set->marks->inexact && (byte == hull.start || byte == hull.end - 1)) ||
           (granule << set->shift == offset && has_bit(set->marks->starts, granule));
}

/* Tries the two ends of a run that both may have, and each start of a granule of the first set. */
static bool has_witness(const struct byte_set *one, const struct byte_set *other, struct byte_range run)
{
    uint64_t step = UINT64_C(1) << one->shift;
    for (uint64_t byte = run.start; byte < run.end;) {
        if (surely_has(one, byte) && surely_has(other, byte))
            return true;
        uint64_t next = byte + step - (byte - one->region->start) % step;
        byte = next < run.end || byte == run.end - 1 ? next : run.end - 1;
    }
    return false;
}

/* The first set has marks. */
static enum race_grade compare(const struct byte_set *one, const struct byte_set *other,
                               struct byte_range *shared)
{
    enum race_grade grade = RACE_NONE;
    struct byte_range a, b = {0};
    for (uint64_t at = 0; next_run(one, at, &a); at = a.end) {
        for (uint64_t from = a.start; from < a.end; from = b.end) {
            if (b.end <= from && !next_run(other, from, &b))
                return grade;
            struct byte_range run = {b.start > from ? b.start : from, b.end < a.end ? b.end : a.end};
            if (run.start >= run.end)
                break;
            bool is_certain = has_witness(one, other, run);
            if (is_certain || !grade)
                *shared = run;
            if (is_certain)
                return RACE_CERTAIN;
            grade = RACE_POSSIBLE;
        }
    }
    return grade;
}

static unsigned list_sets(const struct touch *touch, const struct footprint *footprint, struct byte_set *sets)
{
    static const unsigned char flags[CLB_USES] = {[CLB_READS] = TOUCH_CERTAIN,
                                                  [CLB_WRITES] = TOUCH_CERTAIN | TOUCH_WRITES,
                                                  [CLB_ATOMICS] =
                                                      TOUCH_CERTAIN | TOUCH_WRITES | TOUCH_ATOMIC};
    if (!footprint) {
        *sets = (struct byte_set){&touch->region, .flags = touch->flags};
        return 1;
    }
    const struct clb_footprint *marked = footprint->arguments[touch->argument];
    unsigned count = 0, shift = 0;
    while ((touch->region.width - 1) >> shift >= CLB_GRANULES)
        shift++;
    for (int use = 0; marked && use < CLB_USES; use++)
        if (marked->uses[use].end)
            sets[count++] = (struct byte_set){&touch->region, &marked->uses[use], shift, flags[use]};
    return count;
}

void overlap_judge(struct race *race, const struct footprint *earlier, const struct footprint *later)
{
    struct byte_set first[CLB_USES], second[CLB_USES];
    unsigned first_count = list_sets(&race->earlier.touch, earlier, first);
    unsigned second_count = list_sets(&race->later.touch, later, second);
    race->grade = RACE_NONE;
    for (const struct byte_set *a = first; a < first + first_count; a++) {
        for (const struct byte_set *b = second; b < second + second_count; b++) {
            struct byte_range shared;
            enum race_grade grade = !touch_flags_conflict(a->flags, b->flags) ? RACE_NONE
                                    : a->marks                                ? compare(a, b, &shared)
                                                                              : compare(b, a, &shared);
            if (grade <= race->grade)
                continue;
            race->grade = grade;
            race->shared = shared;
            race->granule = UINT64_C(1) << (a->shift > b->shift ? a->shift : b->shift);
            race->earlier.touch.flags = a->flags;
            race->later.touch.flags = b->flags;
        }
    }
    if (race->grade == RACE_CERTAIN && race->queue_released)
        race->grade = RACE_POSSIBLE;
}
