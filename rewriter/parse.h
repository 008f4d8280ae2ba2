/* Has libclang parse the preprocessed tokens, in the dialect that the driver would use. */
#ifndef REWRITER_PARSE_H
#define REWRITER_PARSE_H

#include "request.h"
#include "tree.h"

/* Refuses source that does not parse. */
struct node *parse(const struct request *request, struct tokens tokens);

#endif
