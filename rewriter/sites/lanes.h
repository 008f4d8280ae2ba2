/* Which lanes of a vector a swizzle, or a chain of them, selects. */
#ifndef REWRITER_SITES_LANES_H
#define REWRITER_SITES_LANES_H

#include "rewriter/sites/tree.h"

#include <stdint.h>

enum { MOST_LANES = 64 };

struct lanes {
    size_t count;
    unsigned char index[MOST_LANES]; /* in the vector that is in memory; MOST_LANES for none */
};

/* All the lanes of a vector type. One with three has a fourth, for padding. */
struct lanes lanes_all(CXType vector);
struct lanes lanes_swizzle(struct lanes from, const struct node *swizzle);
/* A bit for each index. */
uint64_t lanes_mask(struct lanes lanes);

#endif
