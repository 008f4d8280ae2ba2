#include "rewriter/sites/jumps.h"

#include "rewriter/sites/lvalue.h"

bool jumps_is_jump(const struct node *node)
{
    return node->kind == CXCursor_ReturnStmt || node->kind == CXCursor_ContinueStmt ||
           node->kind == CXCursor_BreakStmt || node->kind == CXCursor_GotoStmt;
}

bool jumps_takes_break(const struct node *node)
{
    return tree_is_loop(node) || node->kind == CXCursor_DoStmt || node->kind == CXCursor_SwitchStmt;
}

static const struct node *find_label(const struct node *node, const struct word *name)
{
    const struct node *found =
        node->kind == CXCursor_LabelStmt && tree_tokens.items[node->first].word == name ? node : NULL;
    for (size_t i = 0; !found && i < node->count; i++)
        found = find_label(node->children[i], name);
    return found;
}

const struct node *jumps_target(const struct node *jump)
{
    const struct node *outer = tree_jump_target(jump, jump->kind);
    const struct node *label =
        jump->kind == CXCursor_GotoStmt ? find_label(outer, tree_tokens.items[jump->first + 1].word) : NULL;
    return label ? label : outer;
}

bool jumps_is_within(const struct node *node, const struct node *outer)
{
    while (node && node != outer)
        node = node->parent;
    return node;
}

bool jumps_leaves(const struct node *jump, const struct node *statement)
{
    return !jumps_is_within(jumps_target(jump), statement);
}

static bool enters_loop(const struct node *from, const struct node *to)
{
    bool found = false;
    for (; !jumps_is_within(from, to); to = to->parent)
        found |= tree_is_loop(to);
    return found;
}

static bool has_jump_into_loop(const struct node *node)
{
    bool found = node->kind == CXCursor_GotoStmt && enters_loop(node, jumps_target(node));
    if (node->kind == CXCursor_CaseStmt || node->kind == CXCursor_DefaultStmt)
        found = enters_loop(tree_jump_target(node, node->kind), node);
    for (size_t i = 0; !found && i < node->count; i++)
        found = has_jump_into_loop(node->children[i]);
    return found;
}

bool jumps_enter_loop(const struct node *kernel)
{
    static enum { UNKNOWN, NO, YES } in_helper;
    for (size_t i = 0; in_helper == UNKNOWN && i < kernel->parent->count; i++) {
        const struct node *function = kernel->parent->children[i], *first = tree_declaration(function);
        if (first && first->is_needed && (!first->is_kernel || first->is_called) &&
            has_jump_into_loop(function))
            in_helper = YES;
    }
    in_helper = in_helper == YES ? YES : NO;
    return in_helper == YES || has_jump_into_loop(kernel);
}

struct node *jumps_condition(const struct node *node)
{
    if (node->kind == CXCursor_IfStmt || node->kind == CXCursor_WhileStmt ||
        node->kind == CXCursor_SwitchStmt)
        return node->children[0];
    if (node->kind == CXCursor_DoStmt)
        return tree_is_loop(node) ? tree_last_child(node) : NULL;
    /* With vectors, all the operands are evaluated. */
    if (node->kind == CXCursor_ConditionalOperator || tree_is_binary(node, "&& ||"))
        return type_is_vector(node->children[0]->type) ? NULL : node->children[0];
    /* Parts of a "for" that are left out have no node, so the test is known by the semicolons around it. */
    for (size_t i = 0; node->kind == CXCursor_ForStmt && i + 1 < node->count; i++)
        if (token_is(&tree_tokens.items[node->children[i]->first - 1], ";") &&
            token_is(&tree_tokens.items[node->children[i]->last + 1], ";"))
            return node->children[i];
    return NULL;
}

struct node *jumps_loop_body(const struct node *loop)
{
    return loop->kind == CXCursor_DoStmt ? loop->children[0] : tree_last_child(loop);
}

struct node *jumps_last_clause(const struct node *loop)
{
    struct node *clause =
        loop->kind == CXCursor_ForStmt && loop->count > 1 ? loop->children[loop->count - 2] : NULL;
    return clause && token_is(&tree_tokens.items[clause->last + 1], ")") ? clause : NULL;
}
