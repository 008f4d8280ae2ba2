#include "common/heap.h"

#include "common/lock.h"
#include "common/thread_number.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static atomic_uint failures;

unsigned heap_failures(void)
{
    return failures;
}

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HEAP_USES_MALLOC
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(HEAP_USES_MALLOC)

/* AddressSanitizer can only check blocks that it handed out. */
void *heap_alloc(size_t size)
{
    void *block = size < PTRDIFF_MAX ? calloc(1, size) : NULL;
    failures += !block;
    return block;
}

void heap_free(void *block)
{
    free(block);
}

#else

enum {
    ARENAS = 16,
    STEP = 64,            /* a cache line, so that no two blocks share one */
    STEPPED_CLASSES = 16, /* 64 to 1024 bytes; then the size doubles */
    CLASSES = STEPPED_CLASSES + 6,
    LARGEST = STEP * STEPPED_CLASSES << (CLASSES - STEPPED_CLASSES),
    CHUNK = 1024 * 1024,
    GUARD = 64 * 1024, /* the largest page size in use */
};

/* In front of each block: arena * CLASSES + class, or the size of a block that has its own mapping. */
typedef uint64_t header;

struct arena {
    _Alignas(64) struct lock lock;
    char *fresh;
    size_t left;
    void *spare[CLASSES];
};

static struct arena arenas[ARENAS];

static void *map_guarded(size_t size)
{
    char *whole = mmap(NULL, size + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole == MAP_FAILED)
        return NULL;
    if (mprotect(whole + GUARD, size, PROT_READ | PROT_WRITE) == 0)
        return whole + GUARD;
    munmap(whole, size + 2 * GUARD);
    return NULL;
}

static unsigned class_of(size_t *size)
{
    unsigned class = (*size - 1) / STEP;
    size_t rounded = (size_t)(class + 1) * STEP;
    if (class >= STEPPED_CLASSES)
        for (class = STEPPED_CLASSES - 1, rounded = STEP * STEPPED_CLASSES; rounded < *size; rounded *= 2)
            class += 1;
    *size = rounded;
    return class;
}

static header *carve(struct arena *arena, size_t size)
{
    if (arena->left < size) {
        char *chunk = map_guarded(CHUNK);
        if (!chunk)
            return NULL;
        arena->fresh = chunk;
        arena->left = CHUNK;
    }
    arena->left -= size;
    return (header *)(arena->fresh + arena->left);
}

static header *take_small(size_t size)
{
    unsigned index = thread_number() % ARENAS, class = class_of(&size);
    struct arena *arena = &arenas[index];
    lock_take(&arena->lock);
    header *block = arena->spare[class];
    if (block)
        memcpy(&arena->spare[class], block, sizeof(void *));
    else
        block = carve(arena, size);
    lock_drop(&arena->lock);
    if (block) {
        memset(block, 0, size);
        *block = index * CLASSES + class;
    }
    return block;
}

void *heap_alloc(size_t size)
{
    header *block = NULL;
    if (size <= LARGEST - sizeof *block) {
        block = take_small(size + sizeof *block);
    } else if (size < PTRDIFF_MAX) {
        block = map_guarded(size + sizeof *block);
        if (block)
            *block = size + sizeof *block;
    }
    if (block)
        return block + 1;
    failures++;
    return NULL;
}

void heap_free(void *memory)
{
    if (!memory)
        return;
    header *block = (header *)memory - 1;
    if (*block > LARGEST) {
        munmap((char *)block - GUARD, *block + 2 * GUARD);
        return;
    }
    struct arena *arena = &arenas[*block / CLASSES];
    void **spare = &arena->spare[*block % CLASSES];
    lock_take(&arena->lock);
    memcpy(block, spare, sizeof(void *));
    *spare = block;
    lock_drop(&arena->lock);
}

#endif
