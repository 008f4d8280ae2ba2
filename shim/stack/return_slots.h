/* Tells that a function has returned. While it runs, its return address and those of its callers stay where
 * they lie on the stack; a later call from one of those callers overwrites one of them. */
#ifndef STACK_RETURN_SLOTS_H
#define STACK_RETURN_SLOTS_H

#include "stack/raw_stack.h"

#include <stdint.h>

struct return_slots {
    unsigned count;
    struct {
        const void *slot, *address;
    } at[6];
};

/* Finds them for the function whose frame holds an address. `stack` is that of the call in progress on this
 * thread. False if no frame of it does, or that cannot be told. It may take tens of microseconds. */
bool return_slots_find(struct return_slots *found, const struct stack *stack, uintptr_t address);
/* On any thread. */
bool return_slots_changed(const struct return_slots *slots);

#endif
