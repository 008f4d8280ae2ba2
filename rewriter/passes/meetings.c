/* Each function takes whether the group may be split in front of its node, and gives whether it may be
 * behind. No split group gets past a sure meeting. Callers are planned again until no function learns
 * anything new. */
#include "rewriter/passes/meetings.h"

#include "rewriter/passes/race_order.h"
#include "rewriter/passes/sure_meeting.h"
#include "rewriter/passes/uniform.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/jumps.h"
#include "rewriter/support.h"

static struct node *function;
static bool has_changed;

static struct plan *plan_of(const struct node *node)
{
    if (!node->plan)
        ((struct node *)node)->plan = allocate(sizeof(struct plan));
    return node->plan;
}

static void learn(bool *fact, bool holds)
{
    has_changed |= holds && !*fact;
    *fact |= holds;
}

static void give_up(void)
{
    learn(&plan_of(function)->is_unchecked, true);
}

/* The first jump in node that leaves `statement` and does not go to `label`, or NULL. With `only_gotos`, the
 * first such goto. */
static const struct node *jump_out(const struct node *node, const struct node *statement,
                                   const struct node *label, bool only_gotos)
{
    if (jumps_is_jump(node) && (!only_gotos || node->kind == CXCursor_GotoStmt) &&
        jumps_target(node) != label && jumps_leaves(node, statement))
        return node;
    const struct node *found = NULL;
    for (size_t i = 0; !found && i < node->count; i++)
        found = jump_out(node->children[i], statement, label, only_gotos);
    return found;
}

bool meetings_stays(const struct node *jump, const struct node *statement)
{
    return jump->kind == CXCursor_ContinueStmt && jumps_loop_body(jumps_target(jump)) == statement;
}

static bool leaves_loop(const struct node *node, const struct node *body)
{
    bool found = jumps_is_jump(node) && jumps_leaves(node, body) && !meetings_stays(node, body);
    for (size_t i = 0; !found && i < node->count; i++)
        found = leaves_loop(node->children[i], body);
    return found;
}

static bool is_label(const struct node *node)
{
    return node->kind == CXCursor_LabelStmt || node->kind == CXCursor_CaseStmt ||
           node->kind == CXCursor_DefaultStmt;
}

static struct node *without_labels(struct node *statement)
{
    while (is_label(statement))
        statement = tree_last_child(statement);
    return statement;
}

/* A statement goes with the attributes in front of it, and the body of a switch is entered in its middle. */
static void end_split_at(const struct node *node)
{
    if (node->parent->kind == CXCursor_UnexposedStmt || node->parent->kind == CXCursor_SwitchStmt)
        end_split_at(node->parent);
    else if (node->parent != function)
        plan_of(node)->ends_split = true;
}

static bool set_choice(struct choice *choice, bool votes, bool is_split, const struct node *no,
                       const struct node *yes)
{
    *choice = (struct choice){votes, is_split || plan_of(function)->is_loose, {no, yes}};
    return votes || is_split;
}

static bool walk(struct node *node, bool is_split);

static size_t position_in(const struct node *block, const struct node *node)
{
    size_t at = 0;
    while (at < block->count && !jumps_is_within(node, block->children[at]))
        at++;
    return at;
}

/* How far a statement's jumps reach: up to a label of this block, or else to its end. */
static size_t reach_of(const struct node *block, size_t at)
{
    const struct node *statement = block->children[at], *jump = jump_out(statement, statement, NULL, true);
    const struct node *label = jump ? jumps_target(jump) : NULL;
    size_t end = label ? position_in(block, label) : block->count;
    if (end == block->count && !(jump && jump_out(statement, statement, label, true)))
        return end;
    bool is_plain = end > at && end < block->count && block->children[end] == label, meets_later = false;
    for (size_t i = end; i < block->count; i++)
        meets_later |= sure_meeting_is_possible(block->children[i]);
    if (is_plain && !meets_later && !jump_out(statement, statement, label, true))
        return block->count;
    for (size_t i = at; is_plain && i < end; i++)
        is_plain = !jump_out(block->children[i], block->children[i], label, false) &&
                   (i == at || !is_label(block->children[i]));
    if (!is_plain)
        learn(&plan_of(function)->has_wild_jumps, true);
    return is_plain ? end : block->count;
}

static bool meets_between(const struct node *block, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        if (sure_meeting_is_possible(block->children[i]))
            return true;
        if (jumps_is_jump(without_labels(block->children[i])))
            return false;
    }
    return false;
}

static bool walk_block(struct node *block, bool is_split)
{
    bool at_start = is_split, at_goto = false;
    const struct node *label = NULL;
    for (size_t i = 0; i < block->count; i++) {
        struct node *statement = without_labels(block->children[i]);
        if (block->children[i] == label)
            is_split = at_goto, label = NULL;
        else if (is_label(block->children[i]))
            is_split |= at_start || block->children[i]->kind == CXCursor_LabelStmt;
        bool before = is_split;
        is_split = walk(statement, is_split);
        size_t end = jump_out(statement, statement, NULL, false) ? reach_of(block, i) : i;
        if (jumps_is_jump(statement) || !meets_between(block, i + 1, end))
            continue;
        const struct node *meeting = sure_meeting_in_run(block, i + 1, end);
        bool votes = !uniform_exit(statement);
        is_split = set_choice(&plan_of(statement)->staying, votes, before, NULL, meeting) && !meeting;
        if (votes && end == block->count) {
            end_split_at(block);
        } else if (votes && !label) {
            label = plan_of(statement)->label = block->children[end];
            plan_of(label)->is_meeting_point = true;
            at_goto = before;
        }
    }
    return at_start && !sure_meeting_in(block);
}

static void walk_branch(struct node *node, bool is_split)
{
    struct node *condition = node->children[0], *sides[2] = {node->count > 2 ? node->children[2] : NULL};
    sides[!tree_is_binary(node, "||")] = node->children[1];
    is_split = walk(condition, is_split);
    if (!sure_meeting_is_possible(node->children[1]) && !sure_meeting_is_possible(tree_last_child(node)))
        return;
    struct choice *choice = &plan_of(condition)->condition;
    is_split = set_choice(choice, !uniform_value(condition), is_split, sure_meeting_in(sides[0]),
                          sure_meeting_in(sides[1]));
    if (choice->votes)
        end_split_at(node);
    for (int i = 0; i < 2; i++)
        if (sides[i])
            walk(sides[i], is_split && !choice->meeting[i]);
}

static void walk_loop(struct node *loop, bool is_split)
{
    struct node *condition = jumps_condition(loop), *body = jumps_loop_body(loop);
    const struct node *in_round = sure_meeting_in_round(loop, true),
                      *behind = sure_meeting_in_round(loop, false);
    bool can_leave = tree_is_loop(loop) && leaves_loop(body, body);
    bool votes = condition && !uniform_value(condition), votes_on_jumps = can_leave && !uniform_exit(body);
    bool in_body = (is_split || votes || votes_on_jumps) && !in_round;
    bool at_condition = is_split || in_body || (votes_on_jumps && !behind);
    for (size_t i = 0; i < loop->count; i++)
        walk(loop->children[i], loop->children[i] == body ? in_body : at_condition);
    if (condition)
        set_choice(&plan_of(condition)->condition, votes, at_condition, NULL, in_round);
    if (can_leave)
        set_choice(&plan_of(body)->staying, votes_on_jumps, in_body, NULL, behind);
    if (votes || votes_on_jumps)
        end_split_at(loop);
    if (votes_on_jumps && condition && !behind && loop->parent->kind != CXCursor_SwitchStmt)
        plan_of(loop)->is_left_at_condition = true;
}

static size_t count_cases(const struct node *node)
{
    size_t count = node->kind == CXCursor_CaseStmt || node->kind == CXCursor_DefaultStmt;
    for (size_t i = 0; i < node->count; i++)
        count += node->children[i]->kind == CXCursor_SwitchStmt ? 0 : count_cases(node->children[i]);
    return count;
}

/* False unless each case has one value and stands in the block of the switch itself. */
static bool list_entries(struct plan *plan, const struct node *body)
{
    plan->entry_count = 0;
    for (size_t i = 0; body->kind == CXCursor_CompoundStmt && i < body->count; i++) {
        size_t first = i;
        while (first < body->count && !sure_meeting_is_possible(body->children[first]) &&
               !jump_out(body->children[first], body->children[first], NULL, false))
            first++;
        for (const struct node *label = body->children[i]; is_label(label); label = tree_last_child(label))
            if (label->kind != CXCursor_LabelStmt && label->count <= 2)
                APPEND(plan->entries, plan->entry_count,
                       ((struct entry){label, sure_meeting_in_run(body, i, body->count), first}));
    }
    return plan->entry_count && plan->entry_count == count_cases(body);
}

static void walk_switch(struct node *node, bool is_split)
{
    struct node *condition = node->children[0], *body = tree_last_child(node);
    is_split = walk(condition, is_split);
    if (!sure_meeting_is_possible(body))
        return;
    struct plan *plan = plan_of(condition);
    is_split = set_choice(&plan->condition, !uniform_value(condition), is_split, NULL, NULL);
    if (!list_entries(plan, body))
        learn(&plan_of(function)->has_wild_jumps, true);
    if (plan->condition.votes)
        end_split_at(node);
    walk(body, is_split);
}

static void enter_call(struct node *call, bool is_split)
{
    struct node *callee = tree_declaration(call)->definition;
    if (!(race_order_of(call) & ORDER_BARRIERS))
        return;
    plan_of(call)->ends_split = true;
    if (!callee)
        return;
    learn(&plan_of(callee)->may_be_split, is_split);
    learn(&plan_of(callee)->is_loose, plan_of(function)->is_loose || plan_of(function)->is_unchecked);
}

static bool walk(struct node *node, bool is_split)
{
    if (node->kind == CXCursor_StmtExpr && jump_out(node, node, NULL, false))
        give_up();
    if (!sure_meeting_is_possible(node))
        return is_split;
    bool behind = is_split;
    if (node->kind == CXCursor_CompoundStmt)
        return walk_block(node, is_split);
    if (node->kind == CXCursor_SwitchStmt)
        walk_switch(node, is_split);
    else if (jumps_takes_break(node))
        walk_loop(node, is_split);
    else if (jumps_condition(node))
        walk_branch(node, is_split);
    else
        for (size_t i = 0; i < node->count; i++)
            behind = walk(node->children[i], behind);
    if (race_order_is_meeting(node))
        plan_of(node)->may_be_split =
            behind || plan_of(function)->is_loose || plan_of(function)->is_unchecked;
    else if (node->kind == CXCursor_CallExpr && call_graph_is_own(node))
        enter_call(node, behind);
    return is_split && !sure_meeting_in(node);
}

static bool is_in_use(const struct choice *choice)
{
    return choice->votes || choice->may_be_split;
}

static bool has_choices(const struct node *node)
{
    bool found = meetings_at(node) &&
                 (is_in_use(&meetings_at(node)->condition) || is_in_use(&meetings_at(node)->staying));
    found |= node->kind == CXCursor_GotoStmt && !uniform_exit(call_graph_body(function));
    for (size_t i = 0; !found && i < node->count; i++)
        found = has_choices(node->children[i]);
    return found;
}

bool meetings_gathers(const struct node *statement)
{
    const struct plan *plan = meetings_at(statement);
    return plan && clang_isStatement(statement->kind) &&
           (plan->ends_split || plan->label || is_in_use(&plan->staying));
}

struct node *meetings_gatherer(const struct node *jump, struct node *statement)
{
    for (; statement->kind != CXCursor_FunctionDecl && jumps_leaves(jump, statement);
         statement = statement->parent)
        if (meetings_gathers(statement))
            return statement;
    return NULL;
}

/* In a function that is not checked, only what is known of its calls is kept. */
static void finish(struct node *node)
{
    if (meetings_at(node) && plan_of(function)->is_unchecked)
        *meetings_at(node) =
            (struct plan){.may_be_split = meetings_at(node)->may_be_split,
                          .ends_split = meetings_at(node)->ends_split && node->kind == CXCursor_CallExpr};
    for (struct node *outer = node; jumps_is_jump(node) && (outer = meetings_gatherer(node, outer->parent));)
        node->gathered_by = outer;
    for (size_t i = 0; i < node->count; i++)
        finish(node->children[i]);
}

void meetings_plan(struct node *root, bool will_be_linked)
{
    do {
        has_changed = false;
        for (size_t i = root->count; i-- > 0;) {
            if (!race_order_has_barriers(function = root->children[i]))
                continue;
            struct plan *plan = plan_of(function);
            plan->is_loose |= will_be_linked && !tree_declaration(function)->is_kernel &&
                              clang_getCursorLinkage(function->cursor) != CXLinkage_Internal;
            walk(call_graph_body(function), plan->may_be_split);
            if (plan->has_wild_jumps && has_choices(function))
                give_up();
        }
    } while (has_changed);
    for (size_t i = 0; i < root->count; i++)
        if (race_order_has_barriers(function = root->children[i]))
            finish(call_graph_body(function));
}
