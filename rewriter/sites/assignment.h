/* Finds the variables that are declared without a value, but surely get one before they are read. */
#ifndef REWRITER_SITES_ASSIGNMENT_H
#define REWRITER_SITES_ASSIGNMENT_H

#include "rewriter/sites/tree.h"

/* For a scalar or vector whose address is not taken. In doubt, false. */
bool assignment_precedes_reads(const struct node *variable);

#endif
