/* How the library keeps a stack: as addresses, which get their files and lines only for a report. */
#ifndef STACK_RAW_STACK_H
#define STACK_RAW_STACK_H

#include "base/module.h"
#include "common/frames.h"
#include "stack/python.h"

struct raw_stack {
    struct stack stack;
    unsigned short depth;
    unsigned short script_depth; /* this many frames at the start are Python's */
    struct stack_frame {
        const void *address; /* a return address, or a struct script_frame */
        const struct module *module;
    } frames[];
};

static inline const struct raw_stack *stack_raw(const struct stack *stack)
{
    return (const struct raw_stack *)stack;
}

/* A call that is in progress on this thread. Its stack is taken when first needed. */
struct here {
    const void *caller; /* the call's return address: frames inside it are clblame's */
    const struct stack *stack;
};

#endif
