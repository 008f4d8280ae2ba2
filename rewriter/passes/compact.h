/* The shortest form of a bounds check, for the sites that are not inlined on a CPU: one call, which gives the
 * address to use. It has no branch and no variable, and so compiles several times faster than the usual form.
 * It leaves no place for the checks of other passes. */
#ifndef REWRITER_PASSES_COMPACT_H
#define REWRITER_PASSES_COMPACT_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* False, with nothing written, unless node is a site that takes this form. */
bool compact_access(struct strbuf *out, struct node *node);

#endif
