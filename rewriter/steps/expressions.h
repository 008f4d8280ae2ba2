/* Writes the steps of expressions. What they cannot follow is a value that is not known; what may touch
 * memory unseen gives the kernel up. */
#ifndef REWRITER_STEPS_EXPRESSIONS_H
#define REWRITER_STEPS_EXPRESSIONS_H

#include "rewriter/sites/tree.h"

/* Whether reads of private memory that may be unwritten have to show. */
extern bool expressions_follow_private;
/* Writes a call of one of the program's own functions. */
extern void (*expressions_write_own_call)(const struct node *call);

/* Adds one step, with its operands. */
void expressions_write(const struct node *node);

#endif
