/* Recognises a stack without unwinding it. For a call from one instruction at one depth, it remembers where
 * the return addresses lay; if they all lie there again, it is the same stack. */
#ifndef STACK_STACK_CACHE_H
#define STACK_STACK_CACHE_H

#include "stack/raw_stack.h"

const struct stack *stack_cache_find(const struct here *here);

/* `addresses` are those of the current stack, from here->caller outwards. Costs microseconds, a bounded
 * number of times. */
void stack_cache_learn(const struct here *here, void *const *addresses, int depth, const struct stack *stack);

#endif
