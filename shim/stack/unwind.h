/* Return addresses of the current thread, by libunwind where it is installed. */
#ifndef STACK_UNWIND_H
#define STACK_UNWIND_H

#include "base/thread.h"

#include <stddef.h>

/* Call before unwind_trace. */
void unwind_setup(void);

/* Finds where on the current stack these return addresses lie. False if that cannot be told. */
bool unwind_find_slots(void *const *addresses, int depth, void *const **slots);

extern int (*unwind_function)(void **addresses, int most);
extern THREAD_LOCAL const void *unwind_own_top;

/* Works like backtrace(3), and adds no frame of its own. `addresses` must be on the stack. */
__attribute__((always_inline)) static inline int unwind_trace(void **addresses, int most)
{
    unwind_own_top = addresses;
    int depth = unwind_function(addresses, most);
    unwind_own_top = NULL;
    return depth;
}

#endif
