#include "rewriter/passes/sure_meeting.h"

#include "rewriter/passes/race_order.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/jumps.h"
#include "rewriter/support.h"

enum { FALLS = 1, BREAKS = 2, CONTINUES = 4, RETURNS = 8, GOES_TO = 16 };

/* The ways in which code can end with no meeting, and a meeting on one of the others. */
struct outcome {
    unsigned ends;
    const struct node *meeting;
};

static struct outcome outcome_of(const struct node *node);

static struct outcome either(struct outcome a, struct outcome b)
{
    return (struct outcome){a.ends | b.ends, a.meeting ? a.meeting : b.meeting};
}

static struct outcome then(struct outcome before, const struct node *node)
{
    if (!(before.ends & FALLS) || !node)
        return before;
    struct outcome after = outcome_of(node);
    return (struct outcome){(before.ends & ~FALLS) | after.ends,
                            after.meeting ? after.meeting : before.meeting};
}

static struct outcome landed(struct outcome outcome, unsigned jumps)
{
    outcome.ends = outcome.ends & jumps ? (outcome.ends & ~jumps) | FALLS : outcome.ends;
    return outcome;
}

static unsigned jumps_out_of(const struct node *node, const struct node *statement)
{
    if (jumps_is_jump(node) && jumps_leaves(node, statement))
        return node->kind == CXCursor_BreakStmt      ? BREAKS
               : node->kind == CXCursor_ContinueStmt ? CONTINUES
               : node->kind == CXCursor_ReturnStmt   ? RETURNS
                                                     : GOES_TO;
    unsigned ends = 0;
    for (size_t i = 0; i < node->count; i++)
        ends |= jumps_out_of(node->children[i], statement);
    return ends;
}

static struct outcome outcome_of_run(const struct node *node, size_t first, size_t end)
{
    struct outcome outcome = {FALLS};
    for (size_t i = first; i < end; i++) {
        if (node->children[i]->kind == CXCursor_LabelStmt && outcome.ends & GOES_TO)
            outcome.ends |= FALLS;
        outcome = then(outcome, node->children[i]);
    }
    return outcome;
}

static struct outcome outcome_of_function(const struct node *first)
{
    static struct outcome *known; /* by the token of the name */
    known = known ? known : allocate(tree_tokens.count * sizeof *known);
    struct outcome *outcome = &known[first->name];
    if (!outcome->ends && !outcome->meeting) {
        outcome->ends = FALLS;
        if (first->definition)
            *outcome = landed(outcome_of(call_graph_body(first->definition)), RETURNS | GOES_TO);
    }
    return *outcome;
}

/* What follows the body of a loop: the last clause of a "for", and the condition. */
static struct outcome end_round(struct outcome outcome, const struct node *loop)
{
    return then(then(outcome, jumps_last_clause(loop)), jumps_condition(loop));
}

static struct outcome outcome_of_round(const struct node *loop)
{
    return end_round(landed(outcome_of(jumps_loop_body(loop)), CONTINUES), loop);
}

static struct outcome outcome_of_loop(const struct node *loop)
{
    struct outcome round = outcome_of_round(loop), start = {FALLS};
    if (loop->kind == CXCursor_ForStmt && loop->children[0]->first == loop->first + 2)
        start = outcome_of(loop->children[0]);
    if (loop->kind != CXCursor_DoStmt)
        start = then(start, jumps_condition(loop));
    if (!start.ends)
        return start;
    round = landed(round, BREAKS);
    round.ends |= loop->kind != CXCursor_DoStmt && jumps_condition(loop) ? FALLS : 0;
    return round;
}

static struct outcome outcome_of_branch(const struct node *node)
{
    struct outcome start = outcome_of(node->children[0]);
    if (node->kind == CXCursor_SwitchStmt)
        return start.ends ? (struct outcome){FALLS | jumps_out_of(node, node)} : start;
    return either(then(start, node->children[1]), then(start, node->count > 2 ? node->children[2] : NULL));
}

static struct outcome outcome_of(const struct node *node)
{
    if (!sure_meeting_is_possible(node))
        return (struct outcome){jumps_out_of(node, node) | (jumps_is_jump(node) ? 0 : FALLS)};
    if (tree_is_loop(node) || node->kind == CXCursor_DoStmt)
        return outcome_of_loop(node);
    if (jumps_condition(node))
        return outcome_of_branch(node);
    struct outcome outcome = outcome_of_run(node, 0, node->count);
    if (outcome.ends && race_order_is_meeting(node))
        return (struct outcome){0, node};
    if (outcome.ends && node->kind == CXCursor_CallExpr && call_graph_is_own(node))
        return outcome_of_function(tree_declaration(node));
    if (outcome.ends && node->kind == CXCursor_ReturnStmt)
        outcome.ends = RETURNS;
    return outcome;
}

static const struct node *sure(struct outcome outcome)
{
    return outcome.ends ? NULL : outcome.meeting;
}

bool sure_meeting_is_possible(const struct node *node)
{
    return race_order_within(node) & ORDER_BARRIERS;
}

const struct node *sure_meeting_in(const struct node *node)
{
    return node ? sure(outcome_of(node)) : NULL;
}

const struct node *sure_meeting_in_run(const struct node *block, size_t first, size_t end)
{
    return sure(outcome_of_run(block, first, end));
}

const struct node *sure_meeting_in_round(const struct node *loop, bool from_start)
{
    const struct node *meeting = from_start ? NULL : sure(end_round((struct outcome){FALLS}, loop));
    return meeting || (!from_start && jumps_condition(loop)) ? meeting : sure(outcome_of_round(loop));
}
