/* Takes an index apart into the values that it is computed from. A variable that keeps its first value stands
 * for that value's terms. */
#ifndef REWRITER_SITES_INDEX_TERMS_H
#define REWRITER_SITES_INDEX_TERMS_H

#include "rewriter/sites/tree.h"

enum { MOST_TERMS = 32 };

struct index_terms {
    const struct node *access; /* or NULL; any other access is a term, since its value is not known */
    bool has_parameters;       /* those that never change, and the sizes of the launch, are terms too */
    unsigned steps;
    size_t count, product_count;
    const struct node *terms[MOST_TERMS], *products[MOST_TERMS];
};

/* Adds to a struct whose first two fields are set. False if there is too much to take apart. */
bool index_terms_add(struct index_terms *found, const struct node *expression);
/* A bit for each of an index's terms that an expression has. *has_others is set if it has more. */
uint32_t index_terms_in(const struct index_terms *index, const struct node *expression, bool *has_others);
/* Whether the index multiplies by `factor` something that has none of these terms, as y * width + x does for
 * x. */
bool index_terms_has_stride(const struct index_terms *index, const struct node *factor, uint32_t terms);

#endif
