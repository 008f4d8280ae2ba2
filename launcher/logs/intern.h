/* The strings and stacks of logs, each kept once and for ever, so that equal ones are equal pointers. */
#ifndef LOGS_INTERN_H
#define LOGS_INTERN_H

#include "common/frames.h"
#include "logs/json.h"

/* NULL stays NULL. */
const char *intern_string(const char *string);
const char *intern_string_at(const struct json *object, const char *key);

/* Stacks with the same source lines are the same, wherever their programs were installed.
 * NULL if there are no frames. */
const struct stack *intern_stack(const struct json *first_frame);

/* Never NULL. */
const struct frames *stack_frames(const struct stack *stack);
void stack_copy_frames(const struct stack *stack, struct frames *frames);

/* Whether the frame has a source file that is not the system's, OpenCL's or a Python package's. */
bool frame_is_own(const struct frame *frame);
/* The innermost such frame, else the innermost of all. NULL for no stack. */
const struct frame *stack_own_frame(const struct stack *stack);

#endif
