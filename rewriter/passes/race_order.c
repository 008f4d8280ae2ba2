#include "rewriter/passes/race_order.h"

#include "rewriter/sites/aliases.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/support.h"

enum { IS_KNOWN = 1 << 7 };

static bool mentions(const struct node *node, const char *part)
{
    for (size_t at = node->first; at <= node->last; at++)
        if (strstr(tree_text(at), part))
            return true;
    return false;
}

static unsigned order_of_atomic(const struct node *call, const char *name)
{
    bool is_old = starts_with(name, "atom_") ||
                  is_one_of(name + strlen("atomic_"), "add sub xchg inc dec cmpxchg min max and or xor init");
    bool is_relaxed = strstr(name, "_explicit") && mentions(call, "memory_order_relaxed") &&
                      !mentions(call, "memory_order_acq") && !mentions(call, "memory_order_release") &&
                      !mentions(call, "memory_order_seq_cst");
    return ORDER_ATOMICS | (is_old || is_relaxed ? 0 : ORDER_FENCES);
}

static unsigned order_of_builtin(const struct node *call)
{
    enum { GLOBAL_FENCE = 2 };
    const char *name = sites_callee(call);
    long long fences;
    if (strstr(name, "fence") && strcmp(name, "get_fence") != 0)
        return ORDER_FENCES;
    if (starts_with(name, "atom_") || starts_with(name, "atomic_"))
        return order_of_atomic(call, name);
    if (is_one_of(name, "barrier work_group_barrier") && call->count > 1)
        return tree_constant(call->children[1], &fences) && !(fences & GLOBAL_FENCE)
                   ? ORDER_BARRIERS
                   : ORDER_BARRIERS | ORDER_GLOBAL_BARRIERS;
    if (starts_with(name, "async_work_group") || strcmp(name, "wait_group_events") == 0)
        return ORDER_BARRIERS | ORDER_COPIES;
    if ((strstr(name, "barrier") && strcmp(name, "sub_group_barrier") != 0) ||
        starts_with(name, "__syncthreads"))
        return ORDER_UNKNOWN_BARRIERS;
    return starts_with(name, "work_group_") ? ORDER_BARRIERS : 0;
}

unsigned race_order_within(const struct node *node)
{
    if (node->order)
        return node->order & ~IS_KNOWN;
    ((struct node *)node)->order = IS_KNOWN;
    unsigned order = 0;
    if (node->kind == CXCursor_CallExpr && node->count)
        order = call_graph_is_own(node) ? race_order_of(node) : order_of_builtin(node);
    else if (node->kind == CXCursor_GCCAsmStmt)
        order = (mentions(node, "membar") || mentions(node, "fence") ? ORDER_FENCES : 0) |
                (mentions(node, "barrier") || mentions(node, ".sync") ? ORDER_UNKNOWN_BARRIERS : 0);
    for (size_t i = 0; i < node->count; i++)
        order |= sites_is_evaluated(node, node->children[i]) ? race_order_within(node->children[i]) : 0;
    ((struct node *)node)->order |= order;
    return order;
}

unsigned race_order_of(const struct node *function)
{
    const struct node *definition = tree_declaration(function)->definition;
    return definition ? race_order_within(call_graph_body(definition))
                      : ORDER_FENCES | ORDER_GLOBAL_BARRIERS | ORDER_BARRIERS | ORDER_COPIES | ORDER_ATOMICS;
}

bool race_order_has_barriers(const struct node *node)
{
    const struct node *first = tree_declaration(node);
    return first && first->is_needed && first->definition == node && race_order_of(node) & ORDER_BARRIERS;
}

bool race_order_is_meeting(const struct node *node)
{
    return node->kind == CXCursor_CallExpr && node->count && !call_graph_is_own(node) &&
           order_of_builtin(node) & ORDER_BARRIERS;
}

bool race_order_is_swap(const struct site *site)
{
    return site->kind == SITE_ATOMIC && (strstr(sites_callee(site->node), "cmpxchg") ||
                                         strstr(sites_callee(site->node), "compare_exchange"));
}

static bool is_kept_in_variable(const struct node *read)
{
    const struct node *user = read->parent;
    while (user->kind == CXCursor_ParenExpr || user->kind == CXCursor_CStyleCastExpr ||
           user->kind == CXCursor_UnexposedExpr ||
           (user->kind == CXCursor_CallExpr && starts_with(sites_callee(user), "as_")))
        user = user->parent;
    return user->kind == CXCursor_VarDecl ||
           (tree_is_binary(user, "=") && lvalue_is_surely_inside(tree_strip(user->children[0])));
}

bool race_order_is_guess(const struct site *read)
{
    if (read->form != FORM_LVALUE || !(race_order_of(read->function) & ORDER_ATOMICS) ||
        !is_kept_in_variable(read->node))
        return false;
    size_t count;
    const struct site *first = sites_all(&count), *site = read;
    while (site > first && site[-1].function == read->function)
        site--;
    for (; site < first + count && site->function == read->function; site++) {
        const struct node *loop = tree_jump_target(site->node, CXCursor_ContinueStmt);
        if (race_order_is_swap(site) && loop != read->function && read->token < loop->last &&
            aliases_class_of_site(site) == aliases_class_of_site(read))
            return true;
    }
    return false;
}
