/* Finds what a kernel has, in its own body and in the functions that it calls, that can put its accesses in
 * order. */
#ifndef REWRITER_PASSES_RACE_ORDER_H
#define REWRITER_PASSES_RACE_ORDER_H

#include "rewriter/sites/sites.h"

/* runtime/race_clock.cl has the first five too. */
enum race_order {
    ORDER_FENCES = 1, /* or atomic functions that are not relaxed */
    ORDER_GLOBAL_BARRIERS = 2,
    ORDER_UNKNOWN_BARRIERS = 4, /* a vendor's, or in assembly */
    ORDER_BARRIERS = 8,         /* or other calls that the group makes together */
    ORDER_COPIES = 16,
    ORDER_ATOMICS = 32,
};

/* Of a function, or of the one that a call calls. */
unsigned race_order_of(const struct node *function);
unsigned race_order_within(const struct node *node);
/* Whether node is the definition of a function that is needed, and has ORDER_BARRIERS. */
bool race_order_has_barriers(const struct node *node);
/* Whether node is a call of a built-in function that a group must make together. */
bool race_order_is_meeting(const struct node *node);
bool race_order_is_swap(const struct site *site);
/* Whether a plain read only gives the first guess of a loop around a compare-and-swap, which corrects it. */
bool race_order_is_guess(const struct site *read);

#endif
