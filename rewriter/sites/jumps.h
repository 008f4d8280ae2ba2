/* The parts of branches and loops, and where jumps lead. */
#ifndef REWRITER_SITES_JUMPS_H
#define REWRITER_SITES_JUMPS_H

#include "rewriter/sites/tree.h"

/* A return, break, continue or goto. */
bool jumps_is_jump(const struct node *node);
/* A loop, "do { } while (0)" or a switch. */
bool jumps_takes_break(const struct node *node);
/* The function, loop, switch or label that a jump refers to. */
const struct node *jumps_target(const struct node *jump);
/* Whether a jump within a statement ends that statement early. */
bool jumps_leaves(const struct node *jump, const struct node *statement);
bool jumps_is_within(const struct node *node, const struct node *outer);
/* Whether a switch or goto in a kernel, or in any function that kernels call, leads into the middle of a
 * loop. */
bool jumps_enter_loop(const struct node *kernel);

/* What decides whether the other parts of node run: in if, switch, loops, ?:, && and ||. Or NULL. */
struct node *jumps_condition(const struct node *node);
/* The third clause of a "for", or NULL. */
struct node *jumps_last_clause(const struct node *loop);
struct node *jumps_loop_body(const struct node *loop);

#endif
