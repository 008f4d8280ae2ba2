/* Finds the comparison that was meant to keep an access in bounds. The mistake is often there, as a <= for
 * a <, and not at the access itself. */
#ifndef REWRITER_SITES_GUARD_H
#define REWRITER_SITES_GUARD_H

#include "rewriter/sites/tree.h"

enum guard_side { GUARD_ABOVE, GUARD_BELOW };

/* The condition that leads to the access and limits its index on that side. NULL if a part of the index has
 * no limit, or if several conditions could be at fault. */
const struct node *guard_of(const struct node *access, enum guard_side side);

#endif
