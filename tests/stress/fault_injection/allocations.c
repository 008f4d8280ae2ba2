/* Stands in for heap_alloc, through the linker's --wrap. */
#include "inject.h"

#include "base/thread.h"

#include <stddef.h>

void *__real_heap_alloc(size_t size);
void *__wrap_heap_alloc(size_t size);
/* How often this thread has asked clblame's heap for memory. */
__attribute__((visibility("default"))) long clblame_test_allocations(void);

static THREAD_LOCAL long allocations;

long clblame_test_allocations(void)
{
    return allocations;
}

/* An impossible size makes the real heap fail, and count the failure as it would any other. */
void *__wrap_heap_alloc(size_t size)
{
    allocations++;
    return __real_heap_alloc(inject_now(INJECT_ALLOCATION) ? SIZE_MAX : size);
}
