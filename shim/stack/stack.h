/* Takes the stack of a call in progress, and keeps it. */
#ifndef STACK_STACK_H
#define STACK_STACK_H

#include "stack/raw_stack.h"

const struct stack *stack_capture(const struct here *here);

static inline const struct stack *stack_here(struct here *here)
{
    if (!here->stack)
        here->stack = stack_capture(here);
    return here->stack;
}

/* Keeps return addresses that were found in another way. */
const struct stack *stack_from(void *const *addresses, int depth);

/* Like stack_here, and worth more effort: it also gets the Python frames of a blocking call. */
const struct stack *stack_for_report(struct here *here);

#endif
