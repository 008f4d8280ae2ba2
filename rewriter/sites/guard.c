/* The search goes outwards from the access, through conditions and the early exits in front of it. */
#include "rewriter/sites/guard.h"

#include "rewriter/sites/lvalue.h"

static bool mentions(const struct node *node, const struct word *name)
{
    for (size_t at = node->first; at <= node->last; at++)
        if (tree_tokens.items[at].word == name)
            return true;
    return false;
}

static bool compares_part_of(const struct node *node, const struct node *access, bool is_compared)
{
    if (node->kind == CXCursor_DeclRefExpr)
        return is_compared && type_is_integer(node->type) &&
               mentions(access, tree_tokens.items[node->first].word);
    is_compared |= tree_is_binary(node, "< <= > >=");
    for (size_t i = 0; i < node->count; i++)
        if (compares_part_of(node->children[i], access, is_compared))
            return true;
    return false;
}

/* The condition under which node runs its other parts, or NULL. */
static const struct node *condition_of(const struct node *node)
{
    if (node->kind == CXCursor_IfStmt || node->kind == CXCursor_WhileStmt ||
        node->kind == CXCursor_ConditionalOperator || tree_is_binary(node, "&& ||"))
        return node->children[0];
    for (size_t i = 0; node->kind == CXCursor_ForStmt && i < node->count; i++)
        if (token_is(&tree_tokens.items[node->children[i]->first - 1], ";"))
            return node->children[i];
    return NULL;
}

static bool is_early_exit(const struct node *statement)
{
    if (statement->kind != CXCursor_IfStmt || statement->count != 2)
        return false;
    const struct node *last = statement->children[1];
    if (last->kind == CXCursor_CompoundStmt && last->count)
        last = tree_last_child(last);
    return last->kind == CXCursor_ReturnStmt || last->kind == CXCursor_BreakStmt ||
           last->kind == CXCursor_ContinueStmt;
}

static bool guards(const struct node *condition, const struct node *access)
{
    return condition && condition->last < access->first && compares_part_of(condition, access, false);
}

/* The early exits of a block are linked on first use, since a block can have thousands of accesses. */
static const struct node *last_early_exit(struct node *block)
{
    for (size_t i = 0; !block->has_linked_exits && i < block->count; i++) {
        if (is_early_exit(block->children[i])) {
            block->children[i]->earlier_exit = block->earlier_exit;
            block->earlier_exit = block->children[i];
        }
    }
    block->has_linked_exits = true;
    return block->earlier_exit;
}

const struct node *guard_of(const struct node *access)
{
    for (struct node *outer = access->parent; outer; outer = outer->parent) {
        if (guards(condition_of(outer), access))
            return condition_of(outer);
        for (const struct node *before = outer->kind == CXCursor_CompoundStmt ? last_early_exit(outer) : NULL;
             before; before = before->earlier_exit)
            if (before->last < access->first && guards(before->children[0], access))
                return before->children[0];
    }
    return NULL;
}
