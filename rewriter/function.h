/* Signatures and calls. A kernel gets the hidden arguments of layout.h. Any other function gets the
 * work-item's state, an origin for each pointer, and a place for the origin of a pointer that it returns.
 * These follow from the prototype alone, so that units that are compiled apart agree. */
#ifndef REWRITER_FUNCTION_H
#define REWRITER_FUNCTION_H

#include "support.h"
#include "tree.h"

/* Writes the whole program, and replies with its kernels. */
void function_emit_program(struct buffer *out, struct node *root, size_t first_token, bool will_be_linked);
/* Whether a declaration or call is of a function of the program, and not of a built-in one. */
bool function_is_rewritten(const struct node *node);
void function_emit_prototype(struct buffer *out, struct node *node);
bool function_emit_call(struct buffer *out, struct node *node);

#endif
