/* The search goes outwards from the access, through conditions and the early exits in front of it. */
#include "rewriter/sites/guard.h"

#include "rewriter/sites/index_terms.h"

enum { MOST_CONDITIONS = 32 };

struct search {
    enum guard_side side;
    struct index_terms index;
    unsigned conditions;
    const struct node *condition; /* the one being read */
    uint32_t nearer, limited; /* the terms that have a limit: from the conditions before it, and from all */
    const struct node *suspect, *culprit;
    bool has_more_suspects;
};

static void read_comparison(struct search *search, const struct node *comparison, bool holds)
{
    bool rises = tree_is_binary(comparison, "< <=") == holds,
         is_strict = tree_is_binary(comparison, "< >") == holds;
    bool is_above = search->side == GUARD_ABOVE, has_others, limit_has_others;
    const struct node *limit = comparison->children[rises == is_above];
    uint32_t terms = index_terms_in(&search->index, comparison->children[rises != is_above], &has_others);
    if (has_others || !(terms & ~search->nearer) ||
        (!is_above && index_terms_in(&search->index, limit, &limit_has_others)))
        return;
    search->limited |= terms;
    /* In y * width + x, the test x < width is right, and x <= width is wrong. */
    if (is_above && index_terms_has_stride(&search->index, limit, terms)) {
        search->culprit = is_strict ? search->culprit : search->condition;
        return;
    }
    search->has_more_suspects |= search->suspect && search->suspect != search->condition;
    search->suspect = search->condition;
}

static void read_part(struct search *search, const struct node *part, bool holds)
{
    if (tree_is_binary(part, "< <= > >=")) {
        read_comparison(search, part, holds);
        return;
    }
    for (size_t i = 0; i < part->count; i++)
        read_part(search, part->children[i], holds != tree_is_unary(part, "!"));
}

static void read_condition(struct search *search, const struct node *condition, bool holds)
{
    search->conditions++;
    search->condition = condition;
    search->nearer = search->limited;
    read_part(search, condition, holds);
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

static void read_conditions(struct search *search, const struct node *access)
{
    for (const struct node *part = access; part->parent; part = part->parent) {
        struct node *outer = part->parent;
        const struct node *condition = condition_of(outer);
        bool is_else = outer->kind != CXCursor_ForStmt && outer->count == 3 && part == outer->children[2];
        if (condition && condition->last < access->first)
            read_condition(search, condition, !is_else && !tree_is_binary(outer, "||"));
        for (const struct node *before = outer->kind == CXCursor_CompoundStmt ? last_early_exit(outer) : NULL;
             before && search->conditions < MOST_CONDITIONS; before = before->earlier_exit)
            if (before->last < access->first)
                read_condition(search, before->children[0], false);
    }
}

const struct node *guard_of(const struct node *access, enum guard_side side)
{
    struct search search = {side, {access}};
    if (!index_terms_add(&search.index, access))
        return NULL;
    if (!search.index.count) {
        search.index = (struct index_terms){access, .has_parameters = true};
        if (!index_terms_add(&search.index, access) || !search.index.count)
            return NULL;
    }
    read_conditions(&search, access);
    bool is_whole =
        search.index.has_parameters || (size_t)__builtin_popcount(search.limited) == search.index.count;
    return search.culprit ? search.culprit : is_whole && !search.has_more_suspects ? search.suspect : NULL;
}
