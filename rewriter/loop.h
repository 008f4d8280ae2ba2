/* Takes checks out of counted inner loops. Where an address moves in even steps with the counter, its first
 * and last values are checked before the loop. If they pass, a copy of the loop runs without those checks,
 * and the compiler can unroll and vectorize it as before; if not, the loop runs with every check. */
#ifndef REWRITER_LOOP_H
#define REWRITER_LOOP_H

#include "support.h"
#include "tree.h"

/* The first token of node, counting a loop's pragmas as part of the loop. */
size_t loop_start(const struct node *node);
/* Writes a for statement from loop_start() on; false for any other node. */
bool loop_emit(struct buffer *out, struct node *node);

#endif
