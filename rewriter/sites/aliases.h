/* Sorts a program's pointers, and the objects that they can lead to, into classes: two that are in different
 * classes never lead to the same object, unless the host passes one buffer twice. Events are sorted likewise,
 * with the variables that can hold them. The order of statements plays no part. */
#ifndef REWRITER_SITES_ALIASES_H
#define REWRITER_SITES_ALIASES_H

#include "rewriter/sites/sites.h"

/* The class of whatever has been in memory or an integer, or has come from another source. */
enum { ALIASES_UNKNOWN };

/* What the sites in shared memory do with the objects of one class. */
struct aliases_usage {
    unsigned uses;   /* CLB_MAY_READ and so on */
    size_t sizes;    /* those of aliases_sizes_of, or-ed together */
    unsigned traits; /* those of sites_use, likewise */
};

void aliases_find(struct node *root, bool will_be_linked);
/* Of a pointer, an array or an event, or of a variable or a pointer parameter. */
size_t aliases_class(struct node *node);
/* Of the memory that a site touches. */
size_t aliases_class_of_site(const struct site *site);
struct aliases_usage aliases_usage(size_t class);
/* Each power of two that divides this also divides the address and the length of what a site touches. */
size_t aliases_sizes_of(const struct site *site);

#endif
