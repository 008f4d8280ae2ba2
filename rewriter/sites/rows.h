/* Rows: the arrays and vectors that are only a part of their object, such as tile[y] or p->name. An index can
 * leave its row and still be inside the object. */
#ifndef REWRITER_SITES_ROWS_H
#define REWRITER_SITES_ROWS_H

#include "rewriter/sites/sites.h"

struct row {
    struct node *array, *index;
    size_t count; /* of its elements */
};

/* The rows on the way to an access whose index may leave them, the last in the source first. */
struct row *rows_of(const struct site *site, size_t *count);

#endif
