/* Call stacks as raw addresses. Each distinct one is stored once and lasts for ever, so a stack is a
 * pointer that can be compared and copied. NULL stands for a stack that is not known. */
#ifndef BASE_STACK_H
#define BASE_STACK_H

#include "base/module.h"
#include "base/python.h"

struct stack {
    unsigned short depth;
    unsigned short script_depth; /* this many frames at the start are Python's */
    bool shortened;              /* the store was full, so only the innermost frames were kept */
    struct stack_frame {
        const void *address; /* a return address, or a struct script_frame */
        const struct module *module;
    } frames[];
};

/* A call that is in progress on this thread. Its stack is taken when first needed. */
struct here {
    const void *caller; /* the call's return address: frames inside it are clblame's */
    const struct stack *stack;
};

const struct stack *stack_capture(const struct here *here);

static inline const struct stack *stack_here(struct here *here)
{
    if (!here->stack)
        here->stack = stack_capture(here);
    return here->stack;
}

/* Like stack_here, and worth more effort: it also gets the Python frames of a blocking call. */
const struct stack *stack_for_report(struct here *here);

#endif
