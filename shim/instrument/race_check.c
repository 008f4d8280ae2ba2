/* All the shadows of a launch lie in one scratch buffer. Arguments that overlap share theirs. */
#include "instrument/race_check.h"

#include "common/heap.h"
#include "common/options.h"
#include "common/race_abi.h"
#include "instrument/barrier_findings.h"
#include "instrument/race_findings.h"

#include <limits.h>

/* A launch leaves room for 64 like it before the shadows have to be cleared, unless that makes its count of
 * barriers narrower than USUAL_COUNT_BITS. */
enum { SPARE_STAMP_BITS = 6, USUAL_COUNT_BITS = 12, MOST_COUNT_BITS = 22, UNKNOWN_GROUP_BITS = 4 };

/* Bytes of a root buffer or an allocation. */
struct range {
    const struct memory *root; /* NULL if the argument has no memory whose size is known */
    uint64_t start, end;
    unsigned leader; /* the argument whose range stands for all that overlap it */
    unsigned uses, shift;
    uint64_t cells; /* of a leader that has a shadow */
};

static unsigned bits_for(uint64_t count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

static void merge(struct range *ranges, unsigned count, unsigned into, unsigned from)
{
    struct range *a = &ranges[into], b = ranges[from];
    uint64_t distance = a->start > b.start ? a->start - b.start : b.start - a->start;
    a->shift = __builtin_ctzll(distance | 1u << a->shift | 1u << b.shift);
    a->start = a->start < b.start ? a->start : b.start;
    a->end = a->end > b.end ? a->end : b.end;
    a->uses |= b.uses;
    for (unsigned i = 0; i < count; i++)
        ranges[i].leader = ranges[i].leader == from ? into : ranges[i].leader;
}

static void merge_overlaps(struct range *ranges, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        for (unsigned j = 0; ranges[i].root && j < i; j++)
            if (ranges[j].leader == j && ranges[j].root == ranges[i].root &&
                ranges[j].start < ranges[i].end && ranges[i].start < ranges[j].end)
                merge(ranges, count, i, j);
    }
}

static bool has_one_cell(const struct range *range)
{
    return !(range->uses & (CLB_MAY_READ | CLB_MAY_USE_ATOMICS));
}

static const char *find_ranges(const struct shadow_binding *binding, struct range *ranges, unsigned count)
{
    const char *missed = NULL;
    for (unsigned i = 0; i < count; i++) {
        const struct protocol_shadow *need = &binding->arguments[i].need;
        const struct argument *argument = &binding->launch->arguments[i];
        const struct memory *memory = need->cell_bytes ? argument_memory(argument) : NULL;
        ranges[i].leader = i;
        if (memory && memory->size)
            ranges[i] = (struct range){memory->root, memory->offset, memory->offset + memory->size, i,
                                       need->flags,  need->shift};
        else if ((memory || argument->passed == PASSED_POINTER) && CLB_MAY_RACE(need->flags))
            missed = "it writes to memory of unknown size";
    }
    merge_overlaps(ranges, count);
    for (struct range *range = ranges; range < ranges + count; range++)
        if (range->root && range == &ranges[range->leader] && CLB_MAY_RACE(range->uses))
            range->cells = (((range->end - range->start) >> range->shift) + 1) << !has_one_cell(range);
    return missed;
}

/* If there is no room for all, the largest buffers go without. */
static struct scratch *take_scratch(struct shadow_binding *binding, struct range *ranges, unsigned count,
                                    const char **missed)
{
    for (;;) {
        struct range *largest = ranges;
        uint64_t cells = 0;
        for (unsigned i = 0; i < count; i++) {
            cells += ranges[i].cells += ranges[i].cells % 2;
            largest = ranges[i].cells > largest->cells ? &ranges[i] : largest;
        }
        struct scratch *scratch =
            cells ? shadow_check_scratch(binding, SCRATCH_RACES, cells * sizeof(clb_u64), UINT_MAX) : NULL;
        if (scratch || !cells)
            return scratch;
        *missed =
            "there is no room for the shadow of one of its buffers, as shadows stay below 32 GiB and half "
            "of the free device memory; try a smaller problem";
        if (binding->checked->scratch[SCRATCH_RACES])
            return NULL;
        largest->cells = 0;
    }
}

/* The bits of a stamp that tell work-items apart. */
static unsigned item_bits(const struct work *work)
{
    uint64_t groups = 1, size = 1;
    for (unsigned i = 0; work->has_global && i < work->dimensions && i < 3; i++) {
        uint64_t local = work->has_local && work->local[i] ? work->local[i] : 1;
        size *= local;
        if (__builtin_mul_overflow(groups, work->global[i] / local + (work->global[i] % local != 0), &groups))
            return CLB_STAMP_BITS;
    }
    return bits_for(groups) + (work->has_local ? bits_for(size) : UNKNOWN_GROUP_BITS);
}

static unsigned count_bits(unsigned for_items)
{
    int free = CLB_STAMP_BITS - 1 - (int)for_items, wanted = free - SPARE_STAMP_BITS;
    wanted = wanted < USUAL_COUNT_BITS  ? USUAL_COUNT_BITS
             : wanted > MOST_COUNT_BITS ? MOST_COUNT_BITS
                                        : wanted;
    return wanted < free ? wanted : free;
}

/* Gives the launch a range of stamps that is aligned to its size, and above all earlier ones and zero. */
static bool take_stamps(struct shadow_binding *binding, struct scratch *scratch, uint64_t count)
{
    uint64_t first = (scratch->position / count + 1) * count;
    if (first + count > UINT64_C(1) << CLB_STAMP_BITS) {
        if (!shadow_check_clear(binding, scratch))
            return false;
        first = count;
    }
    scratch->position = first + count - 1;
    binding->setting |= first << CLB_STAMP_SHIFT;
    return true;
}

static void give_shadows(struct shadow_binding *binding, const struct range *ranges, unsigned count,
                         cl_mem buffer)
{
    uint64_t first = 0;
    for (unsigned leader = 0; leader < count; first += ranges[leader++].cells) {
        const struct range *range = &ranges[leader];
        for (unsigned i = 0; range->cells && i < count; i++) {
            if (ranges[i].leader != leader)
                continue;
            struct shadow_argument *argument = &binding->arguments[i];
            uint64_t granules =
                (argument_memory(&binding->launch->arguments[i])->offset - range->start) >> range->shift;
            argument->cells = buffer;
            argument->detail = (first + (granules << !has_one_cell(range))) << CLB_FIRST_CELL_SHIFT |
                               (has_one_cell(range) ? CLB_ONE_CELL : 0) | range->shift;
            binding->setting |= CLB_MAY_RACE(argument->need.flags) ? 0 : CLB_HAS_ALIASES;
        }
    }
}

static void note_overlaps(struct shadow_binding *binding, const struct range *ranges, unsigned count)
{
    bool has_overlap = false;
    for (unsigned i = 0; i < count; i++)
        has_overlap |= ranges[i].leader != i && ranges[ranges[i].leader].cells;
    struct shared_argument *shared = has_overlap ? heap_alloc(count * sizeof *shared) : NULL;
    for (unsigned i = 0; shared && i < count; i++) {
        const struct memory *memory = ranges[i].root ? argument_memory(&binding->launch->arguments[i]) : NULL;
        shared[i] = (struct shared_argument){ranges[i].leader, binding->arguments[i].need.flags,
                                             memory ? memory->offset : 0, memory ? memory->size : 0};
    }
    binding->checked->shared = shared;
}

static const char *bind(struct shadow_binding *binding)
{
    unsigned count = binding->checked->signature->count, for_items = item_bits(&binding->launch->work);
    binding->setting = MOST_COUNT_BITS;
    if (for_items >= CLB_STAMP_BITS)
        return "it has too many work-items to tell them apart in global memory";
    struct range *ranges = heap_alloc((count + 1) * sizeof *ranges);
    if (!ranges)
        return "clblame ran out of memory";
    const char *missed = find_ranges(binding, ranges, count);
    struct scratch *scratch = take_scratch(binding, ranges, count, &missed);
    if (scratch) {
        bool synchronizes = false;
        for (unsigned i = 0; i < count; i++)
            synchronizes |= ranges[i].uses & CLB_MAY_SYNCHRONIZE;
        unsigned for_count = binding->setting = synchronizes ? count_bits(for_items) : 0;
        if (take_stamps(binding, scratch, UINT64_C(1) << (for_items + for_count)))
            give_shadows(binding, ranges, count, scratch->buffer);
        else
            missed = "the shadow of its buffers could not be cleared";
    }
    note_overlaps(binding, ranges, count);
    heap_free(ranges);
    return missed;
}

/* Accesses that a skipped barrier should have parted would all be reported as races. */
static void file_records(const struct checked_launch *checked, struct clb_record *records)
{
    if (!barrier_findings_file(checked, records))
        race_findings_file(checked, records);
    race_findings_note_gaps(checked, records);
}

const struct shadow_check race_check = {PROTOCOL_CHECK_RACES, "races", &options.races, bind,
                                        .file_records = file_records};
