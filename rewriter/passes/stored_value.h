/* Gives the races pass a digest of the value that an assignment stores, since work-items that all store the
 * same value do no harm. */
#ifndef REWRITER_PASSES_STORED_VALUE_H
#define REWRITER_PASSES_STORED_VALUE_H

#include "rewriter/sites/sites.h"

/* OpenCL C for the deed of storing the variable `value`, or NULL if its type has no digest. Padding is left
 * out. */
const char *stored_value_deed(const char *value, CXType type);
/* If node is the right side of a plain assignment to shared memory and has a digest, the site of the left
 * side. Otherwise NULL. */
struct site *stored_value_site(const struct node *node);
/* Whether a site is such a left side. */
bool stored_value_is_known(const struct site *site);

#endif
