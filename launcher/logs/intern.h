/* The strings and stacks of logs, each kept once and for ever, so that equal ones are equal pointers.
 * Unlike common/intern.h it has no budget, since a report must show every name. */
#ifndef LOGS_INTERN_H
#define LOGS_INTERN_H

#include "common/frames.h"
#include "logs/fields.h"

/* NULL stays NULL. */
const char *intern_string(const char *string);
const char *intern_field(json_object *object, const char *key);

/* The stack of a site in a record. Stacks with the same source lines are the same, wherever their programs
 * were installed. NULL if there are no frames. */
const struct stack *intern_stack(json_object *site);

/* Never NULL. */
const struct frames *stack_frames(const struct stack *stack);
void stack_copy_frames(const struct stack *stack, struct frames *frames);

/* Whether the frame has a source file that is not the system's, OpenCL's or a Python package's. */
bool frame_is_own(const struct frame *frame);
/* The innermost such frame, else the innermost of all. NULL for no stack. */
const struct frame *stack_own_frame(const struct stack *stack);

#endif
