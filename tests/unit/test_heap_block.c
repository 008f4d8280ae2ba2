#include "unit.h"

#include "base/heap_block.h"
#include "common/hash_map.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 200, STEPS = 20000 };

/* A sanitizer brings an allocator of its own, of which nothing is known. */
static bool is_glibc(void)
{
    void *block = malloc(100);
    bool known = heap_block_at((uintptr_t)block, 100).size;
    free(block);
    return known;
}

TEST(a_live_block_is_never_taken_for_freed_and_most_freed_ones_are_seen)
{
    static struct {
        char *bytes;
        struct heap_block seen;
    } blocks[BLOCKS];
    unsigned freed = 0, noticed = 0;
    for (uint64_t step = 1; step <= STEPS; step++) {
        uint64_t random = hash_mix(0, step) >> 16, size = 1 + random / BLOCKS % (step % 2 ? 1000 : 20000);
        __typeof__(*blocks) *block = &blocks[random % BLOCKS];
        if (block->bytes) {
            assert_int_equal(heap_block_fate(&block->seen), HEAP_BLOCK_SAME);
            free(block->bytes);
            block->bytes = NULL;
            freed++;
            noticed += heap_block_fate(&block->seen) == HEAP_BLOCK_FREED;
        } else {
            block->bytes = memset(malloc(size), (int)(random >> 24), size);
            block->seen = heap_block_at((uintptr_t)block->bytes, size);
        }
    }
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i].bytes);
    assert_true(is_glibc() ? noticed > freed / 10 * 9 : noticed == 0);
}

TEST(what_is_no_block_is_not_known)
{
    static _Alignas(16) char array[64];
    char *block = calloc(1, 256);
    assert_int_equal(heap_block_at((uintptr_t)block + 64, 64).size, 0);
    assert_int_equal(heap_block_at((uintptr_t)block, 512).size, 0);
    assert_int_equal(heap_block_at((uintptr_t)array + 16, 32).size, 0);
    assert_int_equal(heap_block_at(16, 32).size, 0);
    free(block);
}
