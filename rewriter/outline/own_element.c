#include "rewriter/outline/own_element.h"

#include "rewriter/sites/lvalue.h"
#include "rewriter/sites/sites.h"

#include <string.h>

static const struct node *without_casts(const struct node *node)
{
    node = tree_strip(node);
    while (node->kind == CXCursor_CStyleCastExpr && type_size(node->type) >= sizeof(int))
        node = tree_strip(tree_last_child(node));
    return node;
}

static bool is_own_number(const struct node *node)
{
    node = without_casts(node);
    long long dimension;
    if (node->kind == CXCursor_CallExpr)
        return node->count == 2 && strcmp(sites_callee(node), "get_global_id") == 0 &&
               tree_constant(node->children[1], &dimension) && dimension == 0;
    const struct node *variable = tree_declaration(node),
                      *value = variable ? tree_initializer(variable) : NULL;
    return value && value->last < node->first && type_size(variable->type) >= sizeof(int) &&
           !variable->is_changed && is_own_number(value);
}

/* For `number < parameter` if `holds`, and else for its opposite. */
static bool is_bound(const struct node *condition, bool holds, const struct node **bound)
{
    condition = tree_strip(condition);
    bool is_first = tree_is_binary(condition, holds ? "<" : ">=");
    if (!is_first && !tree_is_binary(condition, holds ? ">" : "<="))
        return false;
    const struct node *limit = tree_declaration(without_casts(condition->children[is_first]));
    if (!limit || limit->kind != CXCursor_ParmDecl || !type_is_integer(limit->type) || limit->is_changed ||
        (*bound && *bound != limit) || !is_own_number(condition->children[!is_first]))
        return false;
    *bound = limit;
    return true;
}

static bool may_jump(const struct node *node, bool in_loop)
{
    bool found = node->kind == CXCursor_ReturnStmt || node->kind == CXCursor_GotoStmt ||
                 (!in_loop && (node->kind == CXCursor_BreakStmt || node->kind == CXCursor_ContinueStmt));
    for (size_t i = 0; !found && i < node->count; i++)
        found = may_jump(node->children[i], in_loop || tree_is_loop(node));
    return found;
}

static bool is_passed(const struct node *statement, const struct node **bound)
{
    return !may_jump(statement, false) || (statement->kind == CXCursor_IfStmt && statement->count == 2 &&
                                           is_bound(statement->children[0], false, bound));
}

static bool is_reached(const struct node *part, const struct node **bound)
{
    const struct node *whole = part->parent;
    if (!sites_is_evaluated(whole, part))
        return false;
    if (whole->kind == CXCursor_CompoundStmt) {
        for (size_t i = 0; whole->children[i] != part; i++)
            if (!is_passed(whole->children[i], bound))
                return false;
        return true;
    }
    if (whole->kind == CXCursor_IfStmt || whole->kind == CXCursor_ConditionalOperator ||
        tree_is_binary(whole, "&&"))
        return part == whole->children[0] ||
               (part == whole->children[1] && is_bound(whole->children[0], true, bound));
    return whole->kind != CXCursor_SwitchStmt && whole->kind != CXCursor_ForStmt &&
           whole->kind != CXCursor_WhileStmt && !tree_is_binary(whole, "||") && !tree_is_unary(whole, "&");
}

bool own_element_is_sure(const struct node *subscript, const struct node **bound)
{
    *bound = NULL;
    bool is_sure = is_own_number(lvalue_index(subscript));
    for (const struct node *part = subscript; is_sure && part->kind != CXCursor_FunctionDecl;
         part = part->parent)
        is_sure = is_reached(part, bound);
    return is_sure;
}
