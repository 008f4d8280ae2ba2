/* Finds the functions of a program: which are kernels, and which a kernel can reach. */
#ifndef REWRITER_SITES_CALL_GRAPH_H
#define REWRITER_SITES_CALL_GRAPH_H

#include "rewriter/sites/tree.h"

/* Sets definition, is_kernel, is_called, is_needed and synchronizes in the first declaration of each
 * function. */
void call_graph_build(struct node *root, bool will_be_linked);
/* Whether a declaration or call is of a function of the program, and not of a built-in one. */
bool call_graph_is_own(const struct node *node);
/* Whether this is a kernel that this source, or one that is linked with it, may call as a function. */
bool call_graph_may_call_kernel(const struct node *function);
/* Whether node may hold a barrier, or another call that the work-items of a group must make together. */
bool call_graph_synchronizes(const struct node *node);
/* NULL for a prototype. */
struct node *call_graph_body(const struct node *function);
/* The first token of a function's declaration. */
size_t call_graph_start(const struct node *function);

#endif
