/* The ranges that a read, write, copy, fill or map touches, in its objects and on the host. */
#include "check/checks.h"

#include <inttypes.h>

static const struct image_shape *image_of(const struct side *side)
{
    return side->memory && side->memory->object.kind == KIND_IMAGE ? &side->memory->image[0].shape : NULL;
}

/* One side in bytes: rows of `width`, and the steps between rows and between slices. */
struct layout {
    uint64_t start, width, row, slice;
};

static struct layout layout_of(const struct transfer *transfer, const struct side *side)
{
    const struct image_shape *own = image_of(side), *image = own;
    if (!image)
        image = image_of(side == &transfer->source ? &transfer->target : &transfer->source);
    uint64_t unit = image ? image->pixel_bytes : 1;
    struct layout layout = {.width = capped_multiply(transfer->region[0], unit)};
    layout.row = own ? capped_multiply(own->extent[0], unit) : side->row ? side->row : layout.width;
    layout.slice =
        side->slice ? side->slice : capped_multiply(layout.row, own ? own->extent[1] : transfer->region[1]);
    if (image && image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY && side->slice)
        layout.row = side->slice;
    layout.start = capped_add(capped_multiply(side->origin[0], own ? unit : 1),
                              capped_add(capped_multiply(side->origin[1], layout.row),
                                         capped_multiply(side->origin[2], layout.slice)));
    return layout;
}

void check_side_span(const struct transfer *transfer, const struct side *side, uint64_t *start, uint64_t *end)
{
    struct layout layout = layout_of(transfer, side);
    const size_t *region = transfer->region;
    *start = *end = layout.start;
    if (region[0] && region[1] && region[2])
        *end = capped_add(capped_add(layout.start, layout.width),
                          capped_add(capped_multiply(region[1] - 1, layout.row),
                                     capped_multiply(region[2] - 1, layout.slice)));
}

struct place check_side_place(const struct transfer *transfer, const struct side *side)
{
    struct place place = {side->memory};
    if (image_of(side))
        return (struct place){side->memory,
                              memory_image_region(side->memory, side->origin, transfer->region)};
    /* Without the shadow of the other side, which may be an image, not even the size of a row is known. */
    if ((transfer->source.present && !transfer->source.memory) ||
        (transfer->target.present && !transfer->target.memory) ||
        !(side->present || (transfer->uses_host && transfer->host)))
        return place;
    if (!side->present)
        place = memory_place_at(transfer->host, 1);
    struct layout layout = layout_of(transfer, side);
    uint64_t start = capped_add(layout.start, side->present ? side->memory->offset : place.region.start);
    place.region = region_normal((struct region){start, layout.width, transfer->region[1], layout.row,
                                                 transfer->region[2], layout.slice});
    return place;
}

static struct finding *raise_range(struct checker *checker, const struct memory *memory, cl_int code,
                                   unsigned flags)
{
    struct finding *finding =
        checker_raise(checker, (struct violation){RULE_TRANSFER_RANGE, SEVERITY_ERROR, code, .flags = flags});
    if (memory)
        finding_detail_at(finding, memory->object.created, "%s was created",
                          object_describe(&memory->object).string);
    return finding;
}

static bool check_image_side(struct checker *checker, const struct transfer *transfer,
                             const struct side *side)
{
    const struct image_shape *image = image_of(side);
    for (int i = 0; i < 3 && !image->mipmapped; i++) {
        if (capped_add(side->origin[i], transfer->region[i]) <= image->extent[i])
            continue;
        finding_say(raise_range(checker, side->memory, CL_INVALID_VALUE, MAY_CRASH),
                    "a region of %s at (%zu, %zu, %zu) does not fit in %s, of %s pixels",
                    phrase_sizes(transfer->region, 3).string, side->origin[0], side->origin[1],
                    side->origin[2], object_describe(&side->memory->object).string,
                    phrase_sizes(image->extent, 3).string);
        return false;
    }
    return true;
}

static bool check_side(struct checker *checker, const struct transfer *transfer, const struct side *side)
{
    const struct memory *memory = side->memory;
    if (!memory || !memory->size)
        return !side->present;
    if (image_of(side))
        return check_image_side(checker, transfer, side);
    uint64_t start, end;
    check_side_span(transfer, side, &start, &end);
    if (end <= memory->size || end == start)
        return true;
    struct finding *finding = raise_range(checker, memory, CL_INVALID_VALUE, MAY_CRASH);
    finding_say(finding, "%s of %s at offset %" PRIu64 " ends %s past the end of %s, of %s",
                side == &transfer->source ? "a read" : "a write",
                phrase_bytes(transfer->boxed ? end - start : transfer->region[0]).string, start,
                phrase_bytes(end - memory->size).string, object_describe(&memory->object).string,
                phrase_bytes(memory->size).string);
    struct layout layout = layout_of(transfer, side);
    if (transfer->boxed)
        finding_detail(finding, "region %s at (%zu, %zu, %zu), row pitch %" PRIu64 ", slice pitch %" PRIu64,
                       phrase_sizes(transfer->region, 3).string, side->origin[0], side->origin[1],
                       side->origin[2], layout.row, layout.slice);
    return false;
}

/* Two equal boxes overlap if the gap between their starts is within a row's width of a whole number of rows
 * and slices, fewer than a box has. */
static bool boxes_overlap(const size_t region[3], struct layout layout, uint64_t gap)
{
    for (uint64_t slices = gap / layout.slice; slices <= gap / layout.slice + 1 && slices < region[2];
         slices++) {
        uint64_t base = slices * layout.slice, rest = gap > base ? gap - base : base - gap;
        uint64_t rows = rest / layout.row, before = rest % layout.row;
        if ((rows < region[1] && before < layout.width) ||
            (rows + 1 < region[1] && layout.row - before < layout.width))
            return true;
    }
    return false;
}

static void check_overlap(struct checker *checker, const struct transfer *transfer)
{
    const struct memory *source = transfer->source.memory, *target = transfer->target.memory;
    if (!source || !target || source->root != target->root || source->object.kind != target->object.kind)
        return;
    struct layout from = layout_of(transfer, &transfer->source), to = layout_of(transfer, &transfer->target);
    from.start += source->offset;
    to.start += target->offset;
    /* Two images with one root may be different planes, or have pitches of their own. */
    const struct image_shape *image = image_of(&transfer->source);
    bool comparable = from.row == to.row && from.slice == to.slice && from.row && from.slice &&
                      !(image && (image->mipmapped || source != target));
    bool certain =
        comparable && boxes_overlap(transfer->region, from,
                                    from.start > to.start ? from.start - to.start : to.start - from.start);
    struct finding *finding =
        raise_range(checker, source->root, CL_MEM_COPY_OVERLAP, certain ? 0 : ONLY_IF_REFUSED);
    finding_say(finding,
                "a copy of %s %s within %s overlaps itself: from offset %" PRIu64 " to offset %" PRIu64,
                phrase_sizes(transfer->region, transfer->boxed ? 3 : 1).string,
                image_of(&transfer->source) ? "pixels" : "bytes",
                object_describe(&source->root->object).string, from.start, to.start);
    finding_next(finding, "copy through a second buffer");
}

/* What drivers refuse with CL_INVALID_VALUE, and do no harm by accepting. */
static void explain_refusal(struct checker *checker, const struct transfer *transfer)
{
    const size_t *region = transfer->region, pattern = transfer->pattern_size;
    if (!region[0] || !region[1] || !region[2])
        finding_say(raise_range(checker, NULL, CL_INVALID_VALUE, ONLY_IF_REFUSED),
                    "the transfer is empty: its size is %s",
                    phrase_sizes(region, transfer->boxed ? 3 : 1).string);
    if (pattern && (region[0] % pattern || transfer->target.origin[0] % pattern))
        finding_say(raise_range(checker, transfer->target.memory, CL_INVALID_VALUE, ONLY_IF_REFUSED),
                    "a fill of %s at offset %zu is not in whole patterns of %s",
                    phrase_bytes(region[0]).string, transfer->target.origin[0], phrase_bytes(pattern).string);
    for (const struct side *side = &transfer->source; side;
         side = side == &transfer->source ? &transfer->target : NULL) {
        struct layout layout = layout_of(transfer, side);
        if (layout.row < layout.width || layout.slice < capped_multiply(layout.row, region[1]))
            finding_say(raise_range(checker, side->memory, CL_INVALID_VALUE, ONLY_IF_REFUSED),
                        "a row pitch of %" PRIu64 " and a slice pitch of %" PRIu64
                        " are too small for %zu rows of %s",
                        layout.row, layout.slice, region[1], phrase_bytes(layout.width).string);
    }
}

void check_transfer(struct checker *checker, const struct transfer *transfer)
{
    bool fits = check_side(checker, transfer, &transfer->source);
    fits = check_side(checker, transfer, &transfer->target) && fits;
    if (fits)
        check_overlap(checker, transfer);
    if (fits && transfer->uses_host) {
        const struct side *host = transfer->source.present ? &transfer->target : &transfer->source;
        uint64_t start, end;
        check_side_span(transfer, host, &start, &end);
        check_host_use(checker, (struct host_use){transfer->host, start, end - start,
                                                  .written = host == &transfer->target,
                                                  .has_gaps = host->row || host->slice});
    }
    if (checker->failure == CL_INVALID_VALUE)
        explain_refusal(checker, transfer);
}
