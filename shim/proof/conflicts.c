/* Two accesses cannot race if only one work-item can make both to the same byte. That is shown as for the
 * digits of a number: if all that follows the largest stride in both offsets stays within one such stride,
 * then accesses that overlap agree on the symbol that has it. Only ids are taken to be shared; any other
 * symbol may have different values in the two. */
#include "proof/conflicts.h"

#include "proof/accesses.h"

#include <stdlib.h>

enum { ALL_IDS = (1 << ID_SYMBOLS) - 1, LOCAL_IDS = (1 << SYMBOL_GROUP_ID) - 1 };

static int64_t largest_stride(const struct form *form, int64_t so_far)
{
    for (unsigned i = 0; i < form->count; i++)
        so_far = llabs(form->terms[i].factor) > so_far ? llabs(form->terms[i].factor) : so_far;
    return so_far;
}

/* Takes out the terms with this stride. Gives the one that was, or a factor of 0 unless there was just one.
 */
static struct term take_stride(struct form *form, int64_t stride)
{
    struct term taken = {0};
    unsigned kept = 0;
    for (unsigned i = 0; i < form->count; i++) {
        if (llabs(form->terms[i].factor) == stride)
            taken = form->terms[i];
        else
            form->terms[kept++] = form->terms[i];
    }
    taken.factor = kept + 1 == form->count ? taken.factor : 0;
    form->count = kept;
    return taken;
}

/* The ids that both accesses are known to have in common. */
static unsigned fixed_ids(struct prover *prover, const struct access_record *a, const struct access_record *b)
{
    unsigned fixed = a->is_local ? ALL_IDS & ~LOCAL_IDS : 0;
    for (unsigned id = 0; id < ID_SYMBOLS; id++) {
        struct interval one = form_bounds(&prover->algebra, &prover->ids[id], a->facts);
        if (one.low == one.high &&
            form_is_within(&prover->algebra, &prover->ids[id], b->facts, one.low, one.low))
            fixed |= 1 << id;
    }
    return fixed;
}

static bool only_one_work_item_overlaps(struct prover *prover, const struct access_record *a,
                                        const struct access_record *b)
{
    struct form rest_a = a->offset, rest_b = b->offset;
    for (unsigned same = fixed_ids(prover, a, b); same != ALL_IDS;) {
        int64_t stride = largest_stride(&rest_a, largest_stride(&rest_b, 0));
        if (!stride)
            return false;
        struct term of_a = take_stride(&rest_a, stride), of_b = take_stride(&rest_b, stride);
        struct interval one = form_bounds(&prover->algebra, &rest_a, a->facts);
        struct interval other = form_bounds(&prover->algebra, &rest_b, b->facts);
        if (one.high >= UNBOUNDED || other.high >= UNBOUNDED || one.low <= -UNBOUNDED ||
            other.low <= -UNBOUNDED || one.high + a->bytes - other.low > stride ||
            other.high + b->bytes - one.low > stride)
            return false;
        if (one.high + a->bytes <= other.low || other.high + b->bytes <= one.low)
            return true;
        if (of_a.factor && of_a.factor == of_b.factor && of_a.symbol == of_b.symbol &&
            of_a.symbol < ID_SYMBOLS)
            same |= 1 << of_a.symbol;
    }
    return true;
}

static bool may_race(struct prover *prover, const struct access_record *a, const struct access_record *b)
{
    if (a->storage != b->storage || a->is_local != b->is_local || (a->is_local && !(a->phases & b->phases)) ||
        (a->kind == b->kind && (a->kind == SITE_READ || a->kind == SITE_ATOMIC)))
        return false;
    if (a->bounds.high + a->bytes <= b->bounds.low || b->bounds.high + b->bytes <= a->bounds.low)
        return false;
    return (a->is_local && !*prover->launch->local) || !only_one_work_item_overlaps(prover, a, b);
}

bool conflicts_are_impossible(struct prover *prover)
{
    const struct access_record *records = (const struct access_record *)prover->accesses.bytes;
    size_t count = prover->accesses.length / sizeof *records;
    for (size_t i = 0; i < count; i++) {
        prover->algebra.effort += i / 16;
        for (size_t j = 0; j <= i; j++)
            if (prover_has_failed(prover) || may_race(prover, &records[i], &records[j]))
                return false;
    }
    return true;
}
