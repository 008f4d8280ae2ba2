/* Writes the twin of a program: the device runtime, and then the program with the checks of each pass that
 * is enabled. */
#ifndef REWRITER_EMIT_TWIN_H
#define REWRITER_EMIT_TWIN_H

#include "rewriter/request.h"
#include "rewriter/sites/tree.h"

/* Adds the twin and its descriptions to the reply. The sites must have been found. */
void twin_write(const struct request *request, struct node *root);

#endif
