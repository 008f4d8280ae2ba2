#include "rewriter/sites/address.h"

#include "rewriter/sites/lvalue.h"

bool address_is_taken_as_integer(const struct node *pointer)
{
    const struct node *cast = pointer->parent;
    return cast->kind == CXCursor_CStyleCastExpr && pointer == tree_last_child(cast) &&
           lvalue_is_pointer(pointer) && type_is_integer(cast->type) && type_size(cast->type) >= sizeof(int);
}

bool address_occurs_in(const struct node *node)
{
    bool found = address_is_taken_as_integer(node);
    for (size_t i = 0; !found && i < node->count; i++)
        found = address_occurs_in(node->children[i]);
    return found;
}

/* The operator keeps the address on one side if its other side is `other`. A mask must keep the high bits. */
static bool keeps_address(const struct node *operation, const struct node *other, bool *is_exact)
{
    long long value = 0;
    bool is_constant = tree_constant(other, &value);
    *is_exact &= is_constant;
    if (tree_is_binary(operation, "&"))
        return is_constant && value < 0;
    return tree_is_binary(operation, "+ |") || other == operation->children[1];
}

static struct node *find_base(struct node *node, bool *is_exact)
{
    node = tree_strip(node);
    if (lvalue_is_pointer(node) || lvalue_is_array(node))
        return node;
    if (node->kind == CXCursor_CStyleCastExpr && node->count)
        return lvalue_is_pointer(tree_last_child(node)) || type_is_integer(tree_last_child(node)->type)
                   ? find_base(tree_last_child(node), is_exact)
                   : NULL;
    if (!tree_is_binary(node, "+ - & |") || lvalue_is_pointer(node->children[0]))
        return NULL;
    struct node *left = find_base(node->children[0], is_exact),
                *right = find_base(node->children[1], is_exact);
    if (!left == !right)
        return NULL;
    return keeps_address(node, node->children[left != NULL], is_exact) ? left ? left : right : NULL;
}

struct node *address_base(struct node *integer, bool *is_exact)
{
    *is_exact = true;
    return find_base(integer, is_exact);
}
