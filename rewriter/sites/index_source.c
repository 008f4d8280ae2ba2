#include "rewriter/sites/index_source.h"

#include "rewriter/sites/call_graph.h"

/* A round carries a value any way forward, and one step back: round a loop, or into an earlier function. */
enum { MOST_ROUNDS = 6 };

static bool has_grown;

static struct buffer_set join(struct buffer_set one, struct buffer_set other)
{
    return (struct buffer_set){one.pointed_to | other.pointed_to, one.read_from | other.read_from};
}

static struct buffer_set value_of(const struct node *node);

/* What goes into the address of an lvalue, or into the operands of anything else. */
static struct buffer_set operands_of(const struct node *node)
{
    const struct node *container = lvalue_container(node);
    struct buffer_set all = {0};
    if (!container) {
        for (size_t i = 0; i < node->count; i++)
            all = join(all, value_of(node->children[i]));
        return all;
    }
    all = lvalue_is_pointer(container) ? value_of(container) : operands_of(container);
    return node->kind == CXCursor_ArraySubscriptExpr ? join(all, value_of(lvalue_index(node))) : all;
}

static struct buffer_set value_of(const struct node *node)
{
    node = tree_strip(node);
    if (tree_is_unary(node, "&"))
        return operands_of(tree_strip(node->children[0]));
    bool through_pointer;
    const struct node *variable = tree_declaration(lvalue_root(node, &through_pointer));
    struct buffer_set all = join(operands_of(node), variable ? variable->buffers : (struct buffer_set){0});
    bool is_address = lvalue_is_pointer(node) || lvalue_is_array(node);
    return is_address ? all : (struct buffer_set){.read_from = all.pointed_to | all.read_from};
}

static void add(struct node *variable, struct buffer_set more)
{
    if (!variable)
        return;
    has_grown |=
        more.pointed_to & ~variable->buffers.pointed_to || more.read_from & ~variable->buffers.read_from;
    variable->buffers = join(variable->buffers, more);
}

static void assign(const struct node *target, const struct node *value)
{
    bool through_pointer;
    const struct node *root = lvalue_root(target, &through_pointer);
    if (!through_pointer)
        add(tree_declaration(root), value_of(value));
}

static void pass_arguments(const struct node *call)
{
    const struct node *callee = call_graph_is_own(call) ? tree_declaration(call)->definition : NULL;
    for (size_t i = 0, argument = 1; callee && i < callee->count && argument < call->count; i++)
        if (callee->children[i]->kind == CXCursor_ParmDecl)
            add(callee->children[i], value_of(call->children[argument++]));
}

/* A counter goes as far as its limit says. */
static bool is_loop_limit(const struct node *node)
{
    return tree_is_binary(node, "< <= != > >=") && tree_is_loop(node->parent);
}

static void follow(struct node *node)
{
    if (node->kind == CXCursor_ParmDecl && node->parent->kind == CXCursor_FunctionDecl &&
        lvalue_is_pointer(node)) {
        const struct node *function = tree_declaration(node->parent);
        if (function && function->is_kernel && tree_parameter_position(node) < 64)
            add(node, (struct buffer_set){.pointed_to = UINT64_C(1) << tree_parameter_position(node)});
    } else if (tree_initializer(node)) {
        add(node, value_of(tree_initializer(node)));
    } else if ((tree_changed_by(node) && node->count == 2) || is_loop_limit(node)) {
        assign(node->children[0], node->children[1]);
    } else if (node->kind == CXCursor_CallExpr) {
        pass_arguments(node);
    }
    for (size_t i = 0; i < node->count; i++)
        follow(node->children[i]);
}

uint64_t index_source_of(const struct site *site)
{
    static bool has_followed;
    for (int round = 0; !has_followed; has_followed = !has_grown || ++round == MOST_ROUNDS) {
        has_grown = false;
        follow(site->function->parent);
    }
    bool is_access = site->form != FORM_INITIALIZER && site->form != FORM_EXIT;
    return is_access ? operands_of(site->node).read_from : 0;
}
