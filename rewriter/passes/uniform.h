/* Finds the values on which all the work-items of a group that compute them together are sure to agree. In
 * doubt, a value is not uniform. Only functions that hold a barrier or its like are looked at. */
#ifndef REWRITER_PASSES_UNIFORM_H
#define REWRITER_PASSES_UNIFORM_H

#include "rewriter/sites/tree.h"

/* The aliases must have been found. */
void uniform_find(struct node *root, bool will_be_linked);
bool uniform_value(const struct node *expression);
/* Whether work-items that start a statement together also leave it by the same way. */
bool uniform_exit(const struct node *statement);

#endif
