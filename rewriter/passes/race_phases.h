/* Finds the accesses to local memory that need no check of races, because nothing that they could conflict
 * with runs between the same two barriers. The reads of a tile are the usual case. If work-items are behind
 * different barriers, that is a divergence, and its launch has no races reported. */
#ifndef REWRITER_PASSES_RACE_PHASES_H
#define REWRITER_PASSES_RACE_PHASES_H

#include "rewriter/sites/sites.h"

/* The aliases must have been found. */
void race_phases_find(struct node *root, bool will_be_linked);
bool race_phases_is_safe(const struct site *site);

#endif
