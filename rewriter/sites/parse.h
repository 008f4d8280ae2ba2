/* Has libclang parse the preprocessed tokens, in the dialect that the driver would use. */
#ifndef REWRITER_SITES_PARSE_H
#define REWRITER_SITES_PARSE_H

#include "rewriter/request.h"
#include "rewriter/sites/tree.h"

/* Refuses source that does not parse. */
struct node *parse(const struct request *request, struct tokens tokens);

#endif
