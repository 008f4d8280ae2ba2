#include "unit.h"

#include "base/host_memory.h"
#include "common/heap.h"

#include <pthread.h>
#include <stdatomic.h>

static bool is_filled(const unsigned char *block, size_t size, unsigned char value)
{
    return !size || (block[0] == value && memcmp(block, block + 1, size - 1) == 0);
}

TEST(blocks_are_zeroed_aligned_and_apart)
{
    enum { COUNT = 400 };
    unsigned char *blocks[COUNT];
    size_t sizes[COUNT];
    /* The second round gets the first one's dirty blocks. The sizes straddle each power of two. */
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < COUNT; i++) {
            sizes[i] = ((size_t)16 << i / 25) - 16 + i % 25;
            blocks[i] = heap_alloc(sizes[i]);
            assert_non_null(blocks[i]);
            assert_int_equal((uintptr_t)blocks[i] % 8, 0);
            assert_true(is_filled(blocks[i], sizes[i], 0));
            memset(blocks[i], 1 + i % 255, sizes[i]);
        }
        for (int i = 0; i < COUNT; i++) {
            assert_true(is_filled(blocks[i], sizes[i], 1 + i % 255));
            heap_free(blocks[i]);
        }
    }
}

TEST(an_impossible_size_fails_and_is_counted)
{
    unsigned before = heap_failures();
    assert_null(heap_alloc(SIZE_MAX));
    assert_null(heap_alloc(SIZE_MAX - 7));
    assert_null(heap_alloc(PTRDIFF_MAX));
    assert_int_equal(heap_failures(), before + 3);
    heap_free(NULL);
}

/* Under AddressSanitizer the blocks come from malloc instead. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HEAP_USES_MALLOC
#endif
#endif
#if !defined(__SANITIZE_ADDRESS__) && !defined(HEAP_USES_MALLOC)

TEST(an_overrun_from_either_side_meets_a_guard)
{
    enum { SIZE = 1 << 20, PAGE = 65536 };
    char byte, *block = heap_alloc(SIZE);
    assert_true(host_memory_read(&byte, block + SIZE - 1, 1));
    assert_false(host_memory_read(&byte, block - 16, 1));
    assert_false(host_memory_read(&byte, block + SIZE + PAGE, 1));
    heap_free(block);
}

TEST(a_freed_block_is_used_again)
{
    void *first = heap_alloc(100);
    uintptr_t address = (uintptr_t)first;
    heap_free(first);
    assert_int_equal((uintptr_t)heap_alloc(100), address);
}

#endif

static unsigned char *_Atomic mailbox[16];
static atomic_uint damaged;

/* Each block holds its own size throughout, and is freed by whichever thread finds it. */
static void *swap_blocks(void *unused)
{
    for (unsigned i = 0; i < 20000; i++) {
        unsigned char size = 1 + i % 250;
        unsigned char *found = atomic_exchange(&mailbox[i % 16], memset(heap_alloc(size), size, size));
        damaged += found && !is_filled(found, found[0], found[0]);
        heap_free(found);
    }
    return unused;
}

TEST(threads_free_each_others_blocks)
{
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, swap_blocks, NULL), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(damaged, 0);
}
