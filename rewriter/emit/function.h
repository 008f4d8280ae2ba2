/* Signatures and calls. A kernel gets the hidden arguments of device_abi.h. Any other function gets the
 * work-item's state, an origin for each pointer, and a place for the origin of a pointer that it returns.
 * These follow from the prototype alone, so that sources that are compiled apart agree. */
#ifndef REWRITER_EMIT_FUNCTION_H
#define REWRITER_EMIT_FUNCTION_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* Writes the whole program, and replies with its kernels. */
void function_emit_program(struct strbuf *out, struct node *root, size_t first_token);
void function_emit_prototype(struct strbuf *out, struct node *node);
bool function_emit_call(struct strbuf *out, struct node *node);

#endif
