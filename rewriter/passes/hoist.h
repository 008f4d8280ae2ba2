/* Takes bounds checks out of counted inner loops. Where an address moves in even steps with the counter, its
 * first and last values are checked before the loop. If they pass, a copy of the loop runs without those
 * checks, and the compiler can unroll and vectorize it as before; if not, the loop runs with every check. */
#ifndef REWRITER_PASSES_HOIST_H
#define REWRITER_PASSES_HOIST_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* False, with nothing written, unless node is such a loop. */
bool hoist_loop(struct strbuf *out, struct node *node);

#endif
