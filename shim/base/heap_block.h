/* Tells from the headers of glibc's malloc whether a block of the program's heap has been freed. With any
 * other allocator, or an address inside a block, nothing is known. */
#ifndef BASE_HEAP_BLOCK_H
#define BASE_HEAP_BLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct heap_block {
    uintptr_t start;
    size_t size; /* with its header; 0 if no block is known */
    bool fits;   /* it has the size that malloc gives for the length that was asked about */
};

/* The live block that seems to start at this address and to hold this many bytes. Data can look like a
 * header, so this alone proves nothing. */
struct heap_block heap_block_at(uintptr_t start, size_t length);

enum heap_block_fate {
    HEAP_BLOCK_SAME,    /* live, or freed and given out again as it was */
    HEAP_BLOCK_RESIZED, /* a block of another size starts there */
    HEAP_BLOCK_FREED,
};

enum heap_block_fate heap_block_fate(const struct heap_block *block);

#endif
