/* Finds out whether every way through some code leads to a meeting (see meetings.h). */
#ifndef REWRITER_PASSES_SURE_MEETING_H
#define REWRITER_PASSES_SURE_MEETING_H

#include "rewriter/sites/tree.h"

bool sure_meeting_is_possible(const struct node *node);
/* One of the meetings that no way through node can avoid, or NULL if some way has none. Node may be NULL. */
const struct node *sure_meeting_in(const struct node *node);
/* Likewise for the statements of a block from `first` up to `end`. */
const struct node *sure_meeting_in_run(const struct node *block, size_t first, size_t end);
/* Likewise from the start, or the end, of a loop's body until its condition has been evaluated. */
const struct node *sure_meeting_in_round(const struct node *loop, bool from_start);

#endif
