/* Finds the buffers whose contents an index may have been computed from. It follows values through variables
 * and into functions, whatever the order of the statements, so it may name too many. */
#ifndef REWRITER_SITES_INDEX_SOURCE_H
#define REWRITER_SITES_INDEX_SOURCE_H

#include "rewriter/sites/sites.h"

/* A bit for each of the first 64 positions among the parameters of a kernel. */
uint64_t index_source_of(const struct site *site);

#endif
