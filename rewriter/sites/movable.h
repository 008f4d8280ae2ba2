/* Which statements mean the same in a function of their own, and what they need from the one that they are
 * in. */
#ifndef REWRITER_SITES_MOVABLE_H
#define REWRITER_SITES_MOVABLE_H

#include "rewriter/sites/tree.h"

/* False if the body declares types or has pragmas, which a statement could not take along. */
bool movable_allows_function(const struct node *body);
bool movable_allows_statement(const struct node *statement);
/* The parameter or variable of a function that node names, or NULL. */
struct node *movable_variable_of_function(const struct node *node);
/* Whether a copy can stand for the variable, since no pointer leads to it. */
bool movable_is_value(const struct node *variable);
/* Whether node is a call such as get_global_id(0). */
bool movable_is_work_item_value(const struct node *node);

#endif
