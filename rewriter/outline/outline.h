/* Describes each kernel for the checks on the host, which ask with no pass selected: the layout of its
 * parameters, what it does with them, and its private arrays. No twin is written. */
#ifndef REWRITER_OUTLINE_OUTLINE_H
#define REWRITER_OUTLINE_OUTLINE_H

#include "rewriter/sites/tree.h"

/* Adds the records to the reply. The sites must have been found. */
void outline_write(const struct node *root);

#endif
