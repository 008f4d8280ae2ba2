#include "base/heap_block.h"

#include "base/malloc_header.h"

#include <stdatomic.h>
#include <stdlib.h>

struct block_start {
    struct header header;
    size_t link, cache_key; /* the program's bytes, until the block is freed */
};

/* The random word that free puts into a block which it keeps in a thread's cache; 0 under another allocator.
 */
static size_t cache_key(void)
{
    static atomic_size_t key;
    static atomic_bool known;
    if (known)
        return key;
    volatile size_t *block = malloc(2 * sizeof *block);
    volatile uintptr_t address = (uintptr_t)block;
    struct block_start freed;
    if (block)
        block[1] = 0;
    free((void *)block);
    if (fetch(&freed, address - sizeof freed.header, sizeof freed) && size_in(freed.header))
        key = freed.cache_key;
    known = true;
    return key;
}

struct heap_block heap_block_at(uintptr_t start, size_t length)
{
    struct block_start own;
    struct header next;
    uintptr_t at = start - sizeof next;
    if (start % sizeof next || !cache_key() || !fetch(&own, at, sizeof own) || own.cache_key == cache_key())
        return (struct heap_block){0};
    /* A block in use also has the first word of the next header. */
    size_t size = size_in(own.header), needed = length + sizeof next.previous_size;
    if (size < needed || !fetch(&next, at + size, sizeof next) || !size_in(next) ||
        !(next.size_and_flags & PREVIOUS_IN_USE))
        return (struct heap_block){0};
    return (struct heap_block){start, size, size - needed < SMALLEST};
}

/* A free block ends at the top of the heap, or at a header that repeats its size and says that it is free. */
static bool is_free(uintptr_t at, size_t size)
{
    struct header next;
    return size && (at + size == (uintptr_t)syscall(SYS_brk, 0) ||
                    (fetch(&next, at + size, sizeof next) && next.previous_size == size &&
                     !(next.size_and_flags & PREVIOUS_IN_USE)));
}

static bool has_joined_previous(uintptr_t at, struct header header)
{
    struct header previous;
    uintptr_t before = at - header.previous_size;
    return !(header.size_and_flags & PREVIOUS_IN_USE) && fetch(&previous, before, sizeof previous) &&
           size_in(previous) > header.previous_size && is_free(before, size_in(previous));
}

enum heap_block_fate heap_block_fate(const struct heap_block *block)
{
    struct block_start own;
    uintptr_t at = block->start - sizeof own.header;
    if (!block->size || !fetch(&own, at, sizeof own) || !size_in(own.header))
        return HEAP_BLOCK_SAME;
    if (own.cache_key == cache_key() || is_free(at, size_in(own.header)) ||
        has_joined_previous(at, own.header))
        return HEAP_BLOCK_FREED;
    return block->fits && size_in(own.header) != block->size ? HEAP_BLOCK_RESIZED : HEAP_BLOCK_SAME;
}
