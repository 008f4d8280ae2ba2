#include "hazard/host_watch.h"

#include "base/host_memory.h"

enum { PIECE_BYTES = 256 };

static uint64_t size_of(const struct region *region)
{
    return region->width * region->rows * region->slices;
}

static unsigned piece_count(const struct region *region)
{
    uint64_t count = (region->width + PIECE_BYTES - 1) / PIECE_BYTES * region->rows * region->slices;
    return count < HOST_SAMPLE_PIECES ? count : HOST_SAMPLE_PIECES;
}

/* Pieces tile each row, and those that are sampled run evenly from the first to the last. */
static struct byte_range piece_of(const struct region *region, unsigned index, unsigned count)
{
    uint64_t in_row = (region->width + PIECE_BYTES - 1) / PIECE_BYTES;
    uint64_t last = size_of(region) / region->width * in_row - 1;
    uint64_t number = index ? last / (count - 1) * index + last % (count - 1) * index / (count - 1) : 0;
    struct byte_range piece =
        region_row_from(region, number / in_row * region->width + number % in_row * PIECE_BYTES);
    if (piece.end - piece.start > PIECE_BYTES)
        piece.end = piece.start + PIECE_BYTES;
    return piece;
}

static bool hash_piece(struct byte_range piece, uintptr_t *readable_page, uint32_t *hash)
{
    return host_memory_hash((const void *)(uintptr_t)piece.start, piece.end - piece.start, readable_page,
                            hash);
}

void host_sample_take(struct host_sample *sample, const struct region *region)
{
    uintptr_t page = 0;
    sample->count = piece_count(region);
    for (unsigned i = 0; i < sample->count; i++)
        if (!hash_piece(piece_of(region, i, sample->count), &page, &sample->hashes[i]))
            sample->count = 0;
}

bool host_sample_differs(const struct host_sample *sample, const struct region *region,
                         struct byte_range *changed)
{
    uintptr_t page = 0;
    for (unsigned i = 0; i < sample->count; i++) {
        uint32_t hash;
        *changed = piece_of(region, i, sample->count);
        if (hash_piece(*changed, &page, &hash) && hash != sample->hashes[i])
            return true;
    }
    return false;
}

void host_lifetime_begin(struct host_lifetime *lifetime, struct byte_range range, const struct stack *stack)
{
    *lifetime = (struct host_lifetime){0};
    if (host_memory_has_hole(range.start, range.end - range.start))
        return;
    lifetime->mapped = range;
    if (!return_slots_find(&lifetime->frame, stack, range.start))
        lifetime->block = heap_block_at(range.start, range.end - range.start);
}

enum host_fate host_lifetime_fate(const struct host_lifetime *lifetime)
{
    struct byte_range range = lifetime->mapped;
    if (!range.end)
        return HOST_INTACT;
    if (lifetime->frame.count)
        return return_slots_changed(&lifetime->frame) ? HOST_RETURNED : HOST_INTACT;
    enum heap_block_fate fate = heap_block_fate(&lifetime->block);
    if (fate == HEAP_BLOCK_FREED)
        return HOST_FREED;
    if (host_memory_has_hole(range.start, range.end - range.start)) {
        bool has_both_ends = !host_memory_has_hole(range.start, 1) && !host_memory_has_hole(range.end - 1, 1);
        return has_both_ends ? HOST_PARTLY_UNMAPPED : HOST_UNMAPPED;
    }
    return fate == HEAP_BLOCK_RESIZED ? HOST_RESIZED : HOST_INTACT;
}
