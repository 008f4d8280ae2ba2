#include "hazard/overlap.h"

enum { LEAST_NEAR_MISSES = 16 };

bool overlap_trusted_samples;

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
    const struct clb_marks *marks = set->marks;
    if (!marks)
        return set->flags & TOUCH_CERTAIN;
    struct byte_range hull = marked_hull(set);
    uint64_t offset = byte - set->region->start, granule = offset >> set->shift;
    uint64_t narrowest = (clb_u32)~marks->narrowest_inverted;
    return (!marks->inexact && (byte - hull.start < narrowest || hull.end - byte <= narrowest)) ||
           (offset == granule << set->shift && has_bit(marks->starts, granule)) ||
           (offset == CLB_SAMPLE(granule, set->shift) && has_bit(marks->samples, granule));
}

/* What is seen where two sets may both have bytes, and no byte is known to be in both. */
struct near_misses {
    uint64_t granules;
    bool one_has_gap, other_has_gap;
};

/* Whether a run that both may have holds a byte that both do have. The first set has marks. */
static bool surely_meet(const struct byte_set *one, const struct byte_set *other, struct byte_range run,
                        struct near_misses *misses)
{
    if ((surely_has(one, run.start) && surely_has(other, run.start)) ||
        (surely_has(one, run.end - 1) && surely_has(other, run.end - 1)))
        return true;
    uint64_t base = one->region->start, size = UINT64_C(1) << one->shift;
    bool other_has_all = !other->marks && other->flags & TOUCH_CERTAIN;
    for (uint64_t granule = (run.start - base) >> one->shift; base + granule * size < run.end; granule++) {
        const uint64_t known[] = {base + granule * size, base + CLB_SAMPLE(granule, one->shift)};
        if (other_has_all && !one->marks->inexact && known[0] >= run.start && known[0] + size <= run.end)
            return true;
        misses->granules++;
        for (size_t i = 0; i < COUNT_OF(known); i++) {
            if (known[i] < run.start || known[i] >= run.end)
                continue;
            bool in_one = surely_has(one, known[i]), in_other = surely_has(other, known[i]);
            if (in_one && in_other)
                return true;
            misses->one_has_gap |= !in_one;
            misses->other_has_gap |= !in_other;
        }
    }
    return false;
}

/* Tiles that lie side by side, and even and odd elements, share many granules without sharing a sampled byte.
 * That tells something only if each set was asked about the same bytes, and leaves room for the other. */
static bool are_interleaved(const struct byte_set *one, const struct byte_set *other,
                            const struct near_misses *misses)
{
    if (misses->granules < LEAST_NEAR_MISSES || !misses->one_has_gap || one->marks->inexact)
        return false;
    if (!other->marks)
        return other->flags & TOUCH_CERTAIN;
    return misses->other_has_gap && !other->marks->inexact && other->shift == one->shift &&
           other->region->start == one->region->start;
}

/* The first set has marks. */
static enum race_grade compare(const struct byte_set *one, const struct byte_set *other,
                               struct byte_range *shared)
{
    struct near_misses misses = {0};
    struct byte_range a, b = {0};
    bool has_more = true;
    for (uint64_t at = 0; has_more && next_run(one, at, &a); at = a.end) {
        for (uint64_t from = a.start; from < a.end; from = b.end) {
            has_more = b.end > from || next_run(other, from, &b);
            struct byte_range run = {b.start > from ? b.start : from, b.end < a.end ? b.end : a.end};
            if (!has_more || run.start >= run.end)
                break;
            if (!misses.granules)
                *shared = run;
            if (surely_meet(one, other, run, &misses)) {
                *shared = run;
                return RACE_CERTAIN;
            }
        }
    }
    if (!are_interleaved(one, other, &misses))
        return misses.granules ? RACE_POSSIBLE : RACE_NONE;
    overlap_trusted_samples = true;
    return RACE_NONE;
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
