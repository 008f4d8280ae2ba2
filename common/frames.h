/* Call stacks, as the library and the launcher both see them. */
#ifndef COMMON_FRAMES_H
#define COMMON_FRAMES_H

#include <stdbool.h>
#include <stdint.h>

/* Any string may be NULL; all last for ever. */
struct frame {
    const char *function, *file, *module;
    int line;
    uintptr_t offset; /* in the module */
};

struct frames {
    unsigned count;
    struct frame at[32];
};

/* Each distinct stack is stored once and lasts for ever, so stacks are compared and copied as pointers. NULL
 * is a stack that is not known. This is the first member of a larger struct: the library's has return
 * addresses, and the launcher's has the frames that it read from a log. */
struct stack {
    bool shortened; /* the store was full, so only the innermost frames were kept */
};

typedef void (*stack_resolver)(const struct stack *stack, struct frames *frames);

/* Whether the frame has a source file that is not the system's, an OpenCL binding's or a Python package's. */
bool frame_is_own(const struct frame *frame);
/* The innermost such frame, else the innermost of all. NULL if there are none. */
const struct frame *frames_first_own(const struct frames *frames);

#endif
