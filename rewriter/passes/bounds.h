/* The pass that checks each access against the object that its pointer came from. runtime/bounds.cl is the
 * device's part. */
#ifndef REWRITER_PASSES_BOUNDS_H
#define REWRITER_PASSES_BOUNDS_H

#include "rewriter/emit/pass.h"

/* The bytes that are checked, counted from the address of an lvalue. */
struct bounds_range {
    size_t skip, bytes;
};

/* False unless the site is an lvalue that might be out of bounds. */
bool bounds_range(const struct site *site, struct bounds_range *range);
/* OpenCL C for whether an index leaves its row. It holds once the address has been evaluated, and must be
 * asked for before that is written. */
const char *bounds_stray(const struct site *site);
const char *bounds_check_site(struct site *site, struct site_operands operands);

#endif
