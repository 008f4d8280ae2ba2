/* Splits a long function into parts. A driver's compiler takes time that grows with the square of the calls
 * in one function, and PoCL compiles a kernel's own code three times. So a run of statements with a few
 * hundred checks becomes a function of its own, which gets pointers to the variables that it shares with the
 * rest.
 *
 * Only the bounds pass is known to keep nothing else in a function's frame, so with others nothing is split.
 */
#ifndef REWRITER_EMIT_PARTS_H
#define REWRITER_EMIT_PARTS_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* Call it before a function's body is written. */
void parts_begin_function(const struct node *body);
/* Whether a statement of that function may have parts, and so must be written only once. */
bool parts_may_split(const struct node *statement);
/* Writes a block from the token `first` up to its closing brace. Its parts go to emit_frame.parts. */
void parts_emit_block(struct strbuf *out, struct node *block, size_t first);

#endif
