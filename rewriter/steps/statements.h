/* Writes the steps of common/steps.h for each kernel that they can describe. */
#ifndef REWRITER_STEPS_STATEMENTS_H
#define REWRITER_STEPS_STATEMENTS_H

#include "rewriter/sites/tree.h"

/* The twin must have been written. `checks` has the bits of enum protocol_check. */
void statements_write_kernels(const struct node *root, unsigned checks);

#endif
