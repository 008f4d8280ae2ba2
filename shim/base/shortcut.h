/* Recognises a stack without unwinding it. For a call from one instruction at one depth, it remembers where
 * the return addresses lay; if they all lie there again, it is the same stack. */
#ifndef BASE_SHORTCUT_H
#define BASE_SHORTCUT_H

#include "base/stack.h"

const struct stack *shortcut_find(const struct here *here);

/* `addresses` are those of the current stack, from here->caller outwards. Costs microseconds, a bounded
 * number of times. */
void shortcut_learn(const struct here *here, void *const *addresses, int depth, const struct stack *stack);

#endif
