/* The bytes in front of a pointer into an array can look just like a header. So a header counts only once it
 * has been reached from one that is known to be real, by stepping from each block to the next. */
#include "base/heap_extent.h"

#include "base/host_memory.h"
#include "base/malloc_header.h"
#include "common/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    WINDOW = 4096,          /* read at once; no page is smaller */
    ARENA_STATE = 2200,     /* sizeof(struct malloc_state), which the first part of a thread's arena holds */
    MOST_READS = 64 * 1024, /* in one search */
    MOST_SCANNED = 64 * 1024, /* bytes at the end of a range that starts inside a block */
    SEARCH_SHARE = 200, /* past their allowance, searches take at most one part in this many of the time */
};

/* The size and alignment of each part of a thread's arena. */
#define ARENA_PART ((uintptr_t)64 << 20)

/* The header of a block that lies below nearly all that the program takes from the main arena. It is 0 under
 * another allocator, such as a sanitizer's or Valgrind's, whose bytes in front of a block are then not read.
 */
static uintptr_t early_header;
static void *early_block;

/* In a process that never calls OpenCL this is all that happens: a sandbox may forbid the rest. */
__attribute__((constructor)) static void take_early_block(void)
{
    early_block = malloc(1);
}

static bool has_size(void *block, size_t size)
{
    struct header header;
    uintptr_t at = (uintptr_t)block - sizeof header;
    return block && at % sizeof header == 0 && fetch(&header, at, sizeof header) &&
           size_in(header) - size < SMALLEST;
}

static void identify_allocator(void)
{
    void *other = malloc(20 * SMALLEST);
    if (has_size(early_block, SMALLEST) && has_size(other, 20 * SMALLEST + sizeof(struct header)))
        early_header = (uintptr_t)early_block - sizeof(struct header);
    free(other);
}

/* Steps from a real header to the block in which `inside` lies. Its size is with its header, and 0 on
 * failure. */
static struct heap_extent block_around(uintptr_t from, uintptr_t inside)
{
    struct header window[WINDOW / sizeof(struct header)];
    uintptr_t loaded = 0;
    for (unsigned reads = 0; from && from <= inside;) {
        uintptr_t page = from - from % WINDOW;
        if (page != loaded && (++reads > MOST_READS || !fetch(window, page, WINDOW)))
            break;
        loaded = page;
        size_t size = size_in(window[from % WINDOW / sizeof *window]);
        if (!size || size > inside - from)
            return (struct heap_extent){from, size};
        from += size;
    }
    return (struct heap_extent){0};
}

/* The header of a real block in the arena that holds `at`, or 0 if none does. */
static uintptr_t first_header(uintptr_t at)
{
    if (at >= early_header && at < (uintptr_t)syscall(SYS_brk, 0))
        return early_header;
    struct {
        uintptr_t arena, previous, size;
    } part;
    uintptr_t base = at - at % ARENA_PART;
    if (!fetch(&part, base, sizeof part) || part.size > ARENA_PART || at - base >= part.size)
        return 0;
    /* The arena's state comes right after the description of its first part. */
    uintptr_t description = part.arena % ARENA_PART;
    if (description < sizeof part || description > 2 * SMALLEST ||
        (part.arena - description == base) == !!part.previous)
        return 0;
    uintptr_t first = base + description + (part.previous ? 0 : ARENA_STATE);
    return first + -first % sizeof(struct header);
}

static bool is_in_use(uintptr_t at, size_t size)
{
    struct header next;
    return size && fetch(&next, at + size, sizeof next) && size_in(next) &&
           next.size_and_flags & PREVIOUS_IN_USE;
}

static struct heap_extent search_arena(uintptr_t first, uintptr_t start, size_t length)
{
    /* A block in an arena also has the first word of the next header. */
    uintptr_t inside = start - sizeof(size_t);
    struct heap_extent found = block_around(first, inside);
    struct heap_extent block = {found.start + sizeof(struct header), found.size - sizeof(size_t)};
    if (!found.size || start < block.start || length <= block.start + block.size - start ||
        !is_in_use(found.start, found.size))
        return (struct heap_extent){0};
    struct header own;
    if (!fetch(&own, found.start, sizeof own) ||
        !(own.size_and_flags & IN_THREAD_ARENA) != (first == early_header))
        return (struct heap_extent){0};
    /* Another thread may have split or joined blocks meanwhile. */
    struct heap_extent again = block_around(first, inside);
    return again.start == found.start && again.size == found.size ? block : (struct heap_extent){0};
}

/* A range that passes the end of its block has the next one's header in it. */
static bool may_hold_header(uintptr_t start, size_t length)
{
    struct header window[WINDOW / sizeof(struct header)];
    uintptr_t end = start + length, from = length > MOST_SCANNED ? end - MOST_SCANNED : start;
    for (uintptr_t page = from - from % WINDOW; page < end && fetch(window, page, WINDOW); page += WINDOW)
        for (size_t i = 0; i < WINDOW / sizeof *window; i++) {
            uintptr_t at = page + i * sizeof *window, word = at + sizeof(size_t);
            size_t size = size_in(window[i]);
            if (word >= start && word < end && size && size < UINT32_MAX &&
                window[i].size_and_flags & PREVIOUS_IN_USE)
                return true;
        }
    return false;
}

/* A large block is a mapping of its own, and `previous_size` is what alignment left unused at its start.
 * Returns the size with the header, or 0 for what is no such header. */
static size_t mapped_size(uintptr_t at, struct header header)
{
    size_t size = header.size_and_flags - MAPPED, page = getpagesize();
    bool is_whole_pages = (at - header.previous_size) % page == 0 && (at + size) % page == 0;
    return (header.size_and_flags & FLAGS) == MAPPED && is_whole_pages && header.previous_size < at &&
                   size > sizeof header && at + size > at
               ? size
               : 0;
}

static uintptr_t end_of_mapped_block(uintptr_t page)
{
    struct header header;
    return fetch(&header, page, sizeof header) && !header.previous_size ? page + mapped_size(page, header)
                                                                        : 0;
}

struct surroundings {
    uintptr_t start, end; /* of the block, and then of the mapping that holds it */
    bool found;
};

static bool find_surroundings(const struct mapping *mapping, void *closure)
{
    struct surroundings *around = closure;
    if (mapping->end <= around->start)
        return true;
    around->found = mapping->start <= around->start && around->end <= mapping->end && !*mapping->path;
    around->start = mapping->start;
    return false;
}

/* The kernel joins neighbouring mappings, so there is no chain to follow. What can be shown is that the block
 * is in no arena, no file and no other block. */
static bool is_own_mapping(uintptr_t at, struct header header)
{
    uintptr_t start = at - header.previous_size, end = at + mapped_size(at, header), page = getpagesize();
    struct surroundings around = {start, end};
    if (end_of_mapped_block(start) != end || !host_memory_each_mapping(find_surroundings, &around) ||
        !around.found || at < (uintptr_t)syscall(SYS_brk, 0) || first_header(at) ||
        (start - around.start) / page > MOST_READS)
        return false;
    for (uintptr_t before = around.start; before < start; before += page)
        if (end_of_mapped_block(before) > start)
            return false;
    return true;
}

/* The page of `start` is the program's, but the one before it may be anybody's. */
static bool read_header(struct header *header, uintptr_t start)
{
    uintptr_t at = start - sizeof *header;
    return start % sizeof *header == 0 &&
           (start % WINDOW ? host_memory_read(header, (const void *)at, sizeof *header)
                           : fetch(header, at, sizeof *header));
}

struct heap_extent heap_extent_if_short(const void *pointer, size_t length, struct heap_search_time *time)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify_allocator);
    struct header header;
    struct heap_extent block = {0};
    uintptr_t start = (uintptr_t)pointer, at = start - sizeof header;
    if (!early_header || start + length < start)
        return block;
    bool has_header = read_header(&header, start);
    size_t mapped = has_header ? mapped_size(at, header) : 0, size = has_header ? size_in(header) : 0;
    size_t usable = mapped ? mapped - sizeof header : size && size < UINT32_MAX ? size - sizeof(size_t) : 0;
    _Atomic uint64_t *due = usable ? &time->with_header : &time->without_header;
    uint64_t began = usable < length ? clock_now() : 0, allowance = usable ? SECOND / 5 : SECOND / 100;
    if (usable >= length || *due > began + allowance * SEARCH_SHARE)
        return block;
    uintptr_t first = mapped ? 0 : first_header(start);
    if (mapped && is_own_mapping(at, header))
        block = (struct heap_extent){start, usable};
    else if (first && (usable ? is_in_use(at, size) : may_hold_header(start, length)))
        block = search_arena(first, start, length);
    *due = (*due > began ? *due : began) + (clock_now() - began) * SEARCH_SHARE;
    return block;
}
