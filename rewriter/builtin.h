/* Checks the built-in functions that reach memory through a pointer. */
#ifndef REWRITER_BUILTIN_H
#define REWRITER_BUILTIN_H

#include "support.h"
#include "tree.h"

/* False if node is not a call of one. */
bool builtin_emit(struct buffer *out, struct node *node);

#endif
