/* The strings and stacks of logs, each kept once and for ever, so that equal ones are equal pointers.
 * Once the budget of budget.h is spent, new ones get a placeholder. */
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

/* See frames_first_own. */
const struct frame *stack_own_frame(const struct stack *stack);

#endif
