/* clblame's own memory, between guard pages and apart from malloc's: on a CPU device a kernel that
 * overruns a buffer tramples malloc's heap, and the report must survive that. */
#ifndef COMMON_HEAP_H
#define COMMON_HEAP_H

#include <stddef.h>

/* Zeroed and 8-byte aligned, or NULL. Every caller must cope with NULL. */
void *heap_alloc(size_t size);
void heap_free(void *block);

/* How many allocations have failed. */
unsigned heap_failures(void);

#endif
