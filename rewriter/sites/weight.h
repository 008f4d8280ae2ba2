/* Decides which checks are inlined. An inlined check is the fastest to run, but the time that a driver takes
 * to compile them grows faster than their number. So a program has a budget, which goes to its deepest loops
 * first, and its other checks are calls. */
#ifndef REWRITER_SITES_WEIGHT_H
#define REWRITER_SITES_WEIGHT_H

#include "rewriter/sites/sites.h"

/* Sets `inlining` in each site, and `stays_rolled` in loops that would copy one too often. `has_shadows`: a
 * pass keeps shadow memory. */
void weight_choose_inlining(bool has_shadows);
/* The sites within a node that can need a check, with those of the small functions that it calls. */
size_t weight_of(const struct node *node);
/* Whether the function, or one that it calls, has checks that are not inlined everywhere. */
bool weight_has_called_checks(const struct node *function);

#endif
