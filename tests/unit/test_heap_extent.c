#include "unit.h"

#include "base/heap_block.h"
#include "base/heap_extent.h"
#include "common/hash_map.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { BLOCKS = 60, STEPS = 1500, PAGE = 4096, LARGE = 40 << 20 };

static struct heap_extent search(const void *start, size_t length)
{
    return heap_extent_if_short(start, length, &(struct heap_search_time){0});
}

/* A sanitizer brings an allocator of its own, of which nothing is known. */
static bool knows_allocator(void)
{
    void *block = malloc(100);
    bool known = heap_block_at((uintptr_t)block, 100).size;
    free(block);
    return known;
}

/* Every word is then the header of a small block in use, with another behind it. */
static size_t *forge_headers(size_t *words, size_t bytes, size_t flags)
{
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        words[i] = 48 | flags;
    return words;
}

struct tally {
    size_t flags;
    unsigned wrong, tried, found;
};

static void *try_random_ranges(void *closure)
{
    struct tally *tally = closure;
    char *blocks[BLOCKS] = {0};
    for (uint64_t step = 1; step <= STEPS; step++) {
        uint64_t random = hash_mix(tally->flags, step) >> 16, size = 64 + random / BLOCKS % 9000;
        char **block = &blocks[random % BLOCKS];
        free(*block);
        *block = step % 5 ? malloc(size) : memalign(256, size);
        size_t usable = malloc_usable_size(*block), lead = step % 2 ? random % size / 8 * 8 : 0;
        forge_headers((size_t *)*block, size, step % 3 ? tally->flags : 0);
        tally->wrong += search(*block + lead, usable - lead).size != 0;
        struct heap_extent extent = search(*block + lead, usable - lead + 64);
        tally->wrong += extent.size && (extent.start != (uintptr_t)*block || extent.size != usable);
        tally->tried += !lead;
        tally->found += !lead && extent.size;
    }
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i]);
    return NULL;
}

TEST(a_range_that_fits_is_never_reported_and_a_short_block_always_is)
{
    struct tally in_main = {.flags = 1}, in_thread = {.flags = 5};
    pthread_t thread;
    try_random_ranges(&in_main);
    assert_int_equal(pthread_create(&thread, NULL, try_random_ranges, &in_thread), 0);
    pthread_join(thread, NULL);
    assert_int_equal(in_main.wrong + in_thread.wrong, 0);
    assert_int_equal(in_main.found + in_thread.found,
                     knows_allocator() ? in_main.tried + in_thread.tried : 0);
}

static atomic_bool is_done;

static void *churn(void *kept)
{
    for (uint64_t step = 0; !is_done; step++) {
        void **block = (void **)kept + hash_mix(0, step) % BLOCKS;
        size_t size = 2000 + hash_mix(1, step) % 9000;
        free(*block);
        *block = forge_headers(malloc(size), size, 1);
    }
    return NULL;
}

TEST(another_thread_that_changes_the_same_arena_misleads_no_search)
{
    static void *kept[BLOCKS];
    for (int i = 0; i < BLOCKS; i++)
        kept[i] = malloc(5000);
    struct tally tally = {.flags = 1};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, churn, kept), 0);
    try_random_ranges(&tally);
    is_done = true;
    pthread_join(thread, NULL);
    for (int i = 0; i < BLOCKS; i++)
        free(kept[i]);
    assert_int_equal(tally.wrong, 0);
}

TEST(a_block_with_its_own_mapping_is_told_from_data_inside_it)
{
    size_t *block = malloc(LARGE), usable = malloc_usable_size(block);
    assert_int_equal(search(block, usable).size, 0);
    assert_int_equal(search(block, usable + 1).size, knows_allocator() ? usable : 0);
    size_t *forged = block + PAGE / sizeof *block;
    forged[-2] = 0;
    forged[-1] = PAGE | 2;
    assert_int_equal(search(forged, 2 * (size_t)PAGE).size, 0);
    free(block);
}

TEST(memory_outside_the_heap_is_left_alone)
{
    static _Alignas(16) size_t array[64];
    _Alignas(16) size_t on_stack[64];
    char *pages = mmap(NULL, 3 * (size_t)PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE), 0);
    for (size_t flags = 1; flags < 8; flags += 2) {
        assert_int_equal(search(forge_headers(array, sizeof array, flags) + 2, 256).size, 0);
        assert_int_equal(search(forge_headers(on_stack, sizeof on_stack, flags) + 2, 256).size, 0);
        assert_int_equal(search(forge_headers((size_t *)(pages + PAGE), PAGE, flags) + 2, 256).size, 0);
    }
    assert_int_equal(search(pages + PAGE, PAGE).size, 0);
    assert_int_equal(search((void *)16, SIZE_MAX).size, 0);
    munmap(pages, 3 * (size_t)PAGE);
}

TEST(searches_stop_when_their_time_is_spent)
{
    char *block = calloc(1, 1000);
    struct heap_search_time spent = {UINT64_MAX, UINT64_MAX};
    assert_int_equal(heap_extent_if_short(block, 2000, &spent).size, 0);
    assert_int_equal(heap_extent_if_short(block + 104, 2000, &spent).size, 0);
    assert_int_equal(search(block + 104, 2000).size, knows_allocator() ? malloc_usable_size(block) : 0);
    free(block);
}
