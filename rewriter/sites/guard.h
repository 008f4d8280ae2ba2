/* Finds the comparison that was meant to keep an access in bounds. The mistake is often there, as a <= for
 * a <, and not at the access itself. */
#ifndef REWRITER_SITES_GUARD_H
#define REWRITER_SITES_GUARD_H

#include "rewriter/sites/tree.h"

/* The nearest condition that leads to the access and compares one of its integer variables, or NULL. */
const struct node *guard_of(const struct node *access);

#endif
