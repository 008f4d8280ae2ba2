#include "rewriter/sites/index_terms.h"

#include "rewriter/sites/sites.h"
#include "rewriter/support.h"

enum { MOST_STEPS = 400 };

static bool is_same(const struct node *one, const struct node *other)
{
    one = tree_strip(one);
    other = tree_strip(other);
    bool same = one->last - one->first == other->last - other->first;
    for (size_t i = 0; same && i <= one->last - one->first; i++)
        same = tree_tokens.items[one->first + i].word == tree_tokens.items[other->first + i].word;
    return same && tree_declaration(one) == tree_declaration(other);
}

static size_t find(const struct index_terms *found, const struct node *term)
{
    size_t at = 0;
    while (at < found->count && !is_same(found->terms[at], term))
        at++;
    return at;
}

static bool add_term(struct index_terms *found, const struct node *term)
{
    size_t at = find(found, term);
    if (at == found->count && at < MOST_TERMS)
        found->terms[found->count++] = term;
    return at < MOST_TERMS;
}

/* `whole` is the name, or a field or lane of it. */
static bool add_variable(struct index_terms *found, const struct node *name, const struct node *whole)
{
    const struct node *variable = tree_declaration(name);
    if (!variable || !lvalue_is_automatic(variable) || lvalue_is_array(variable))
        return true;
    if (variable->is_changed)
        return add_term(found, whole);
    const struct node *value = tree_initializer(variable);
    if (value && value->last < name->first)
        return index_terms_add(found, value);
    return !found->has_parameters || lvalue_is_pointer(variable) || add_term(found, whole);
}

bool index_terms_add(struct index_terms *found, const struct node *expression)
{
    const struct node *node = tree_strip(expression), *container = lvalue_container(node);
    if (++found->steps > MOST_STEPS)
        return false;
    if (node->kind == CXCursor_DeclRefExpr)
        return add_variable(found, node, node);
    if (container && container->kind == CXCursor_DeclRefExpr && !lvalue_is_pointer(container) &&
        node->kind != CXCursor_ArraySubscriptExpr)
        return add_variable(found, container, node);
    if (tree_is_work_item_call(node)) {
        bool is_size = !is_one_of(sites_callee(node), "get_global_id get_local_id get_group_id");
        return (is_size && !found->has_parameters) || add_term(found, node);
    }
    if (node != found->access && sites_at(node, 0))
        return add_term(found, node);
    if (tree_is_binary(node, "*") && found->product_count < MOST_TERMS)
        found->products[found->product_count++] = node;
    for (size_t i = 0; i < node->count; i++)
        if (sites_is_evaluated(node, node->children[i]) && !index_terms_add(found, node->children[i]))
            return false;
    return true;
}

uint32_t index_terms_in(const struct index_terms *index, const struct node *expression, bool *has_others)
{
    struct index_terms own = {.has_parameters = index->has_parameters};
    uint32_t shared = 0;
    *has_others = !index_terms_add(&own, expression);
    for (size_t i = 0; i < own.count; i++) {
        size_t at = find(index, own.terms[i]);
        *has_others |= at == index->count;
        shared |= at < index->count ? UINT32_C(1) << at : 0;
    }
    return shared;
}

bool index_terms_has_stride(const struct index_terms *index, const struct node *factor, uint32_t terms)
{
    bool has_others;
    for (size_t i = 0; i < index->product_count; i++)
        for (int side = 0; side < 2; side++) {
            struct node *const *operands = index->products[i]->children;
            if (is_same(operands[side], factor) &&
                !(index_terms_in(index, operands[!side], &has_others) & terms))
                return true;
        }
    return false;
}
