/* Keeps PoCL from compiling a twin's barriers wrongly.
 *
 * Behind a barrier that not every path meets, PoCL copies the rest of the kernel once for each edge that
 * leaves the code which the barrier dominates. It then sends the whole group down the copy that the first
 * work-item takes. So if the optimizer has left two such edges, and work-items choose between them, the
 * results are wrong. Checks add branches, and keep others that the original loses. PoCL also puts barriers of
 * its own into loops.
 *
 * So each block that holds a barrier or a loop gets one way out, through __CLB_JOIN, which the optimizer can
 * neither remove nor copy. Another follows the statement that the block is part of. For other drivers that is
 * empty. */
#ifndef REWRITER_EMIT_JOINS_H
#define REWRITER_EMIT_JOINS_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* Looks for barriers. A program that has none, and gets none from linked sources or a pass, gets no joins. */
void joins_prepare(struct node *root, bool has_other_barriers);
bool joins_are_needed(void);
/* Writes a block from the token `first` up to its closing brace, with the checks of a kernel's end. */
void joins_emit_block(struct strbuf *out, struct node *block, size_t first);
/* Writes a block, or a jump that has to go through a join; false if node is neither. */
bool joins_emit(struct strbuf *out, struct node *node);

#endif
