/* Puts the passes' checks in front of the sites that are calls of built-in functions. */
#ifndef REWRITER_EMIT_BUILTIN_H
#define REWRITER_EMIT_BUILTIN_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* False, with nothing written, if node is no such site or no pass checks it. */
bool builtin_emit(struct strbuf *out, struct node *node);

#endif
