/* The strings and stacks of logs, each kept once and for ever, so that equal ones are equal pointers. */
#ifndef LOGS_STORE_H
#define LOGS_STORE_H

#include "common/frames.h"
#include "logs/json.h"

/* NULL stays NULL. */
const char *store_string(const char *string);
const char *store_string_at(const struct json *object, const char *key);

/* Stacks with the same source lines are the same, wherever their programs were installed.
 * NULL if there are no frames. */
const struct stack *store_stack(const struct json *first_frame);

/* Never NULL. */
const struct frames *store_frames(const struct stack *stack);
void store_resolve(const struct stack *stack, struct frames *frames);

/* Whether the frame has a source file that is not the system's, OpenCL's or a Python package's. */
bool store_is_own(const struct frame *frame);
/* The innermost such frame, else the innermost of all. NULL for no stack. */
const struct frame *store_own_frame(const struct stack *stack);

#endif
