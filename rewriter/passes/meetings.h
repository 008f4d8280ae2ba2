/* Plans the votes of runtime/divergence.cl. A meeting is a call that a group must make together: a barrier,
 * an asynchronous copy, its wait, or a work_group_ function.
 *
 * There are two kinds of choice. One is the condition of a statement that holds a meeting. The other is
 * whether to leave a statement by a jump, if a meeting can follow. Such jumps are first gathered at the
 * statement's end, so that the whole group is there to vote, and then go on:
 *
 *     if (c) return;         { if (c) { way = 1; goto end; back: return; }
 *     barrier(...);            end: if (!choose(vote(!way), ...)) goto back; }
 *                            barrier(...);
 *
 * A split lasts as long as the statement that has the condition, or the block or loop that the jump leaves.
 * That statement gathers its jumps too, since all must pass its end to be whole again. */
#ifndef REWRITER_PASSES_MEETINGS_H
#define REWRITER_PASSES_MEETINGS_H

#include "rewriter/sites/tree.h"

struct choice {
    bool votes;                    /* work-items may differ */
    bool may_be_split;             /* on the way here */
    const struct node *meeting[2]; /* one that is sure to follow if the answer is no, or yes; or NULL */
};

/* A case label of a switch that holds a meeting. */
struct entry {
    const struct node *label, *meeting;
    size_t statement; /* the first from there on that has a meeting or a jump */
};

struct plan {
    struct choice condition; /* the node is one */
    struct entry *entries;   /* if of a switch */
    size_t entry_count;

    struct choice staying;    /* the node is a statement with jumps */
    bool ends_split;          /* at the node's end, `split` gets back the value that it had at its start */
    const struct node *label; /* likewise, but at this label */
    bool is_meeting_point;    /* the node is such a label */

    /* The node is a loop whose condition decides whether a split is a fault. PoCL puts barriers of its own in
     * front of that, so work-items that have jumped out also go there, and leave the loop with the others. */
    bool is_left_at_condition;

    bool may_be_split;   /* the node is a meeting, or a function, that a split group may come to */
    bool has_wild_jumps; /* the node is a function with a goto or a case that no vote can follow */
    bool is_unchecked;   /* and it would need votes */
    bool is_loose; /* the node is a function that may be called from such a one, or from another source */
};

/* NULL if the node needs no plan. */
static inline struct plan *meetings_at(const struct node *node)
{
    return node->plan;
}

/* Sets `plan` in the nodes that need one, and `gathered_by` in jumps. */
void meetings_plan(struct node *root, bool will_be_linked);
/* Whether the jumps that leave this statement go to its end first. */
bool meetings_gathers(const struct node *statement);
/* The next statement that gathers a jump, from `statement` outwards, or NULL. */
struct node *meetings_gatherer(const struct node *jump, struct node *statement);
/* Whether a jump from the body of a loop only goes on to its next round. */
bool meetings_stays(const struct node *jump, const struct node *statement);

#endif
