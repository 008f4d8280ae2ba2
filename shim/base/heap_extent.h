/* Tells whether a range passes the end of the block of glibc's malloc that it starts in. */
#ifndef BASE_HEAP_EXTENT_H
#define BASE_HEAP_EXTENT_H

#include <stddef.h>
#include <stdint.h>

struct heap_extent {
    uintptr_t start;
    size_t size;
};

/* When the time that searches have taken will have been earned. Those from what looks like the header of too
 * short a block are rare, and are not to be crowded out by the others. */
struct heap_search_time {
    _Atomic uint64_t with_header, without_header;
};

/* That block, with its usable bytes. The size is 0 if the range fits, and whenever that cannot be told:
 * outside the heap, under another allocator, inside a block that is a mapping of its own, or once searches
 * have taken their share of the time. */
struct heap_extent heap_extent_if_short(const void *pointer, size_t length, struct heap_search_time *time);

#endif
