#include "rewriter/sites/assignment.h"

struct search {
    const struct node *variable;
    bool may_read_early;
};

static bool names(const struct node *node, const struct node *variable)
{
    return node->kind == CXCursor_DeclRefExpr &&
           tree_tokens.items[node->first].word == tree_tokens.items[variable->name].word &&
           tree_declaration(node) == variable;
}

/* How many children of a node run whenever it does, in their order. */
static size_t sure_children(const struct node *node)
{
    switch (node->kind) {
    case CXCursor_ForStmt:
        return node->children[0]->first == node->first + 2;
    case CXCursor_DoStmt:
        return 0;
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_ConditionalOperator:
        return 1;
    default:
        return tree_is_binary(node, "&& ||") ? 1 : node->count;
    }
}

/* Goes through node, which is reached with the variable unassigned. True if it has a value afterwards. */
static bool assigns(struct search *search, const struct node *node)
{
    if (node->last < search->variable->name || search->may_read_early)
        return false;
    if (tree_is_binary(node, "=") && names(tree_strip(node->children[0]), search->variable)) {
        assigns(search, node->children[1]);
        return true;
    }
    search->may_read_early = names(node, search->variable);
    size_t sure = sure_children(node), branches = 0;
    bool has_cases = node->parent->kind == CXCursor_SwitchStmt, assigned = false;
    for (size_t i = 0; i < sure; i++) {
        const struct node *child = node->children[i];
        if (has_cases && (child->kind == CXCursor_CaseStmt || child->kind == CXCursor_DefaultStmt))
            assigned = false;
        assigned = assigned || assigns(search, child);
    }
    for (size_t i = sure; i < node->count && !assigned; i++)
        branches += assigns(search, node->children[i]);
    return assigned || (node->kind == CXCursor_IfStmt && branches == 2);
}

static bool has_goto(const struct node *block)
{
    bool found = false;
    for (size_t at = block->first; !found && at < block->last; at++)
        found = token_is(&tree_tokens.items[at], "goto");
    return found;
}

bool assignment_precedes_reads(const struct node *variable)
{
    const struct node *scope = variable->parent->parent;
    struct search search = {variable};
    assigns(&search, scope);
    return !search.may_read_early && !has_goto(scope);
}
