#include "proof/accesses.h"

#include "common/device_abi.h"

#include <stdlib.h>

/* The argument that an object is, or NULL. */
static const struct proof_argument *argument_of(const struct prover *prover,
                                                const struct protocol_step *object)
{
    return object->detail >= 0 ? &prover->launch->arguments[object->detail] : NULL;
}

static bool is_aligned(const struct form *offset, int64_t alignment)
{
    bool is_multiple = form_is_exact(offset) && offset->rest.low % alignment == 0;
    for (unsigned i = 0; i < offset->count; i++)
        is_multiple &= offset->terms[i].factor % alignment == 0;
    return is_multiple || alignment == 1;
}

/* The coordinates of the work-items on a path, in the launch or in their group. */
struct box {
    struct form coordinates[3];
    struct interval sides[3];
};

static bool narrow_box(struct algebra *algebra, struct box *box, const struct form *fact)
{
    for (unsigned i = 0; i < 3; i++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            struct form rest = form_sum(algebra, fact, 1, &box->coordinates[i], -sign);
            if (!form_is_constant(&rest))
                continue;
            struct interval *side = &box->sides[i];
            if (sign > 0 && -rest.rest.low < side->high)
                side->high = -rest.rest.low;
            if (sign < 0 && rest.rest.low > side->low)
                side->low = rest.rest.low;
            return true;
        }
    }
    return false;
}

static struct box box_of_all(struct prover *prover, bool is_of_group)
{
    struct box box;
    for (unsigned i = 0; i < 3; i++) {
        uint64_t local = prover->launch->local[i] ? prover->launch->local[i] : 1;
        box.coordinates[i] = form_sum(&prover->algebra, &prover->ids[SYMBOL_LOCAL_ID + i], 1,
                                      &prover->ids[SYMBOL_GROUP_ID + i], is_of_group ? 0 : (int64_t)local);
        box.sides[i] = form_bounds(&prover->algebra, &box.coordinates[i], 0);
    }
    return box;
}

/* The bytes that the work-items of a box write, if those have no gaps. Otherwise none. */
static struct proof_bytes covered_by(struct algebra *algebra, const struct box *box, struct form offset,
                                     int64_t bytes)
{
    int64_t strides[3] = {0}, start = 0;
    for (unsigned i = 0; i < 3; i++) {
        const struct form *coordinate = &box->coordinates[i];
        struct interval side = box->sides[i];
        if (side.low > side.high)
            return (struct proof_bytes){0};
        int64_t stride = coordinate->count ? form_factor(&offset, coordinate->terms->symbol) : 0;
        offset = form_sum(algebra, &offset, 1, coordinate, -stride);
        struct interval part = form_product(side, (struct interval){stride, stride}).rest;
        if (part.low <= -UNBOUNDED || part.high >= UNBOUNDED)
            return (struct proof_bytes){0};
        start += part.low;
        strides[i] = side.low < side.high ? llabs(stride) : 0;
    }
    for (unsigned round = 0; round < 3; round++) {
        for (unsigned i = 0; i < 3; i++) {
            if (strides[i] && strides[i] <= bytes) {
                bytes += strides[i] * (box->sides[i].high - box->sides[i].low);
                strides[i] = 0;
            }
        }
    }
    if (!form_is_constant(&offset) || strides[0] || strides[1] || strides[2] || start + offset.rest.low < 0)
        return (struct proof_bytes){0};
    return (struct proof_bytes){start + offset.rest.low, start + offset.rest.low + bytes};
}

/* No bitmap sees a proven launch, so a write to unwritten bytes of a buffer has to be known exactly. */
static bool note_fill(struct prover *prover, const struct path *path, const struct form *offset,
                      int64_t bytes, struct proof_bytes *fill)
{
    struct box box = box_of_all(prover, false);
    bool is_box = path->is_exact;
    for (unsigned at = path->facts; is_box && at; at = facts_last(&prover->algebra, at)->previous)
        is_box = narrow_box(&prover->algebra, &box, &facts_last(&prover->algebra, at)->form);
    struct proof_bytes covered =
        is_box ? covered_by(&prover->algebra, &box, *offset, bytes) : (struct proof_bytes){0};
    if (!covered.end || (fill->end && (covered.start > fill->end || fill->start > covered.end)))
        return false;
    fill->start = fill->end && fill->start < covered.start ? fill->start : covered.start;
    fill->end = fill->end > covered.end ? fill->end : covered.end;
    return true;
}

static bool keeps_values_written(struct prover *prover, struct path *path, const struct protocol_step *access,
                                 const struct value *pointer, int64_t size)
{
    const struct protocol_step *object = prover->objects[pointer->object - 1];
    const struct proof_argument *argument = argument_of(prover, object);
    uint64_t bit = UINT64_C(1) << object->number;
    bool is_write = access->number == SITE_WRITE;
    if (argument && object->space != CLB_LOCAL)
        return form_is_within(&prover->algebra, &pointer->form, path->facts, (int64_t)argument->written.start,
                              (int64_t)argument->written.end - access->bytes) ||
               (is_write &&
                note_fill(prover, path, &pointer->form, access->bytes, &prover->fills[object->detail]));
    if (!is_write)
        return object->detail == OBJECT_WITH_VALUE || path->written & bit;
    if (object->space != CLB_LOCAL) {
        path->written |= access->bytes == size ? bit : 0;
    } else if (!path->is_partial && *prover->launch->local) {
        struct box box = box_of_all(prover, true);
        struct proof_bytes covered = covered_by(&prover->algebra, &box, pointer->form, access->bytes);
        path->filled |= covered.start == 0 && covered.end == (uint64_t)size ? bit : 0;
    }
    return true;
}

static void record(struct prover *prover, const struct path *path, const struct protocol_step *access,
                   const struct value *pointer)
{
    const struct protocol_step *object = prover->objects[pointer->object - 1];
    const struct proof_argument *argument = argument_of(prover, object);
    bool is_local = object->space == CLB_LOCAL;
    if (!is_local && !argument)
        return;
    struct access_record record = {.offset =
                                       form_plus(&pointer->form, is_local ? 0 : (int64_t)argument->start),
                                   .bytes = access->bytes,
                                   .kind = access->number,
                                   .facts = path->facts,
                                   .storage = is_local ? (uint64_t)object->number : argument->storage,
                                   .is_local = is_local,
                                   .phases = path->phases};
    record.bounds = form_bounds(&prover->algebra, &record.offset, path->facts);
    strbuf_append(&prover->accesses, (const char *)&record, sizeof record);
}

void accesses_judge(struct prover *prover, struct path *path, const struct protocol_step *access,
                    const struct value *pointer)
{
    const struct protocol_step *object = pointer->object ? prover->objects[pointer->object - 1] : NULL;
    const struct proof_argument *argument = object ? argument_of(prover, object) : NULL;
    if (!object) {
        prover->has_failed = true;
        return;
    }
    int64_t size = argument ? (int64_t)argument->bytes : object->bytes;
    int64_t alignment =
        argument && object->space != CLB_LOCAL ? (int64_t)argument->alignment : object->alignment;
    uint64_t checks = prover->launch->checks;
    prover->has_failed |=
        alignment < access->alignment || !is_aligned(&pointer->form, access->alignment) ||
        !form_is_within(&prover->algebra, &pointer->form, path->facts, 0, size - access->bytes) ||
        (checks & PROTOCOL_CHECK_UNINITIALIZED && !keeps_values_written(prover, path, access, pointer, size));
    if (checks & PROTOCOL_CHECK_RACES)
        record(prover, path, access, pointer);
}
