/* Addresses as integers: where a pointer becomes one, and which pointer an integer was made from. */
#ifndef REWRITER_SITES_ADDRESS_H
#define REWRITER_SITES_ADDRESS_H

#include "rewriter/sites/tree.h"

/* Whether this pointer is the operand of a cast to an integer that can hold it. */
bool address_is_taken_as_integer(const struct node *pointer);
/* Whether there is such a cast anywhere in node. */
bool address_occurs_in(const struct node *node);
/* The pointer that an integer moves or rounds, as in ((size_t)p + 15) & ~15; NULL if there is not just one.
 * *is_exact is set if all the rest is constant, so that the integer cannot have come from another object. */
struct node *address_base(struct node *integer, bool *is_exact);

#endif
