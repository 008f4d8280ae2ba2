/* Each variable is taken for uniform until an assignment shows otherwise, and that is repeated until nothing
 * changes. */
#include "rewriter/passes/uniform.h"

#include "common/race_abi.h"
#include "rewriter/passes/race_order.h"
#include "rewriter/sites/aliases.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/jumps.h"
#include "rewriter/support.h"

static bool *varies; /* by the token of a variable's name */
static bool has_changed;

static bool has_uniform_children(const struct node *node, size_t first)
{
    for (size_t i = first; i < node->count; i++)
        if (!uniform_value(node->children[i]))
            return false;
    return true;
}

static bool is_uniform_address(const struct node *place)
{
    place = tree_strip(place);
    const struct node *container = lvalue_container(place);
    if (!container)
        return place->kind == CXCursor_DeclRefExpr;
    return (lvalue_is_pointer(container) ? uniform_value(container) : is_uniform_address(container)) &&
           (place->kind != CXCursor_ArraySubscriptExpr || uniform_value(lvalue_index(place)));
}

static bool is_uniform_variable(const struct node *variable)
{
    if (!variable || variable->kind == CXCursor_FunctionDecl || type_space(variable->type) == CLB_CONSTANT)
        return true;
    return lvalue_is_automatic(variable) && !variable->address_taken && !varies[variable->name];
}

/* Shared memory that the program never writes has the same contents for all. */
static bool is_uniform_load(const struct node *node)
{
    const struct site *site = sites_at(node, 0);
    if (site && (site->space == CLB_CONSTANT || site->space == CLB_GLOBAL))
        return !(aliases_usage(aliases_class_of_site(site)).uses & ~CLB_MAY_READ) && is_uniform_address(node);
    const struct node *container = lvalue_container(node);
    return !lvalue_is_pointer(container) && !lvalue_is_array(container) && has_uniform_children(node, 0);
}

static bool is_uniform_call(const struct node *call)
{
    const char *name = sites_callee(call);
    if (call_graph_is_own(call))
        return false;
    bool is_pure =
        is_one_of(name, "get_group_id get_local_size get_enqueued_local_size get_num_groups "
                        "get_global_size get_global_offset get_work_dim get_image_width "
                        "get_image_height min max clamp abs clz popcount mul24 mad24 select ceil floor") ||
        starts_with(name, "convert_") || starts_with(name, "as_");
    return is_pure && has_uniform_children(call, 1);
}

bool uniform_value(const struct node *node)
{
    if (node->kind == CXCursor_UnaryExpr || !clang_isExpression(node->kind))
        return !clang_isStatement(node->kind);
    if (lvalue_is_array(node))
        return is_uniform_address(node);
    if (tree_is_unary(node, "&"))
        return is_uniform_address(node->children[0]);
    if (node->kind == CXCursor_DeclRefExpr)
        return is_uniform_variable(tree_declaration(node));
    if (node->kind == CXCursor_CallExpr)
        return node->count && is_uniform_call(node);
    return lvalue_container(node) ? is_uniform_load(node) : has_uniform_children(node, 0);
}

static bool has_varying_condition(const struct node *node)
{
    return jumps_condition(node) && !uniform_value(jumps_condition(node));
}

static bool ends_unevenly(const struct node *node);

/* Whether only some work-items may take a jump that leaves `statement`. */
static bool has_varying_jump(const struct node *node, const struct node *statement, bool counts_returns,
                             bool only_some)
{
    if (jumps_is_jump(node))
        return only_some &&
               (node->kind == CXCursor_GotoStmt ||
                (jumps_leaves(node, statement) && (counts_returns || node->kind != CXCursor_ReturnStmt)));
    if (!clang_isStatement(node->kind))
        return false;
    only_some = only_some || has_varying_condition(node) || ends_unevenly(node);
    for (size_t i = 0; i < node->count; i++)
        if (has_varying_jump(node->children[i], statement, counts_returns, only_some))
            return true;
    return false;
}

/* Whether some work-items may run more of a loop or a switch than others, because of jumps. */
static bool ends_unevenly(const struct node *node)
{
    return jumps_takes_break(node) &&
           has_varying_jump(jumps_loop_body(node), jumps_loop_body(node), false, false);
}

bool uniform_exit(const struct node *statement)
{
    return !has_varying_jump(statement, statement, true, false);
}

/* Conditions around the variable's whole scope do not count: those who fail them never see it. */
static bool is_made_by_all(const struct node *assignment, const struct node *variable)
{
    const struct node *scope =
        variable->kind == CXCursor_ParmDecl ? variable->parent : variable->parent->parent;
    for (const struct node *node = assignment; node != scope && node->parent; node = node->parent) {
        const struct node *outer = node->parent;
        if (outer == scope)
            return !tree_is_loop(outer) || node != jumps_loop_body(outer) || !ends_unevenly(outer);
        if (has_varying_condition(outer) || ends_unevenly(outer))
            return false;
    }
    return true;
}

static void mark(const struct node *variable)
{
    has_changed |= !varies[variable->name];
    varies[variable->name] = true;
}

static void visit_call(const struct node *call)
{
    const struct node *callee = tree_declaration(call)->definition;
    size_t argument = 1;
    for (size_t i = 0; callee && i < callee->count && argument < call->count; i++)
        if (callee->children[i]->kind == CXCursor_ParmDecl && !uniform_value(call->children[argument++]))
            mark(callee->children[i]);
}

static void visit(const struct node *node, bool has_goto)
{
    const struct node *changed = node->kind == CXCursor_GCCAsmStmt ? NULL : tree_changed_by(node);
    if (node->parent->kind == CXCursor_GCCAsmStmt)
        changed = node;
    bool through_pointer = true;
    const struct node *root = changed ? lvalue_root(changed, &through_pointer) : NULL;
    const struct node *variable = through_pointer ? NULL : tree_declaration(root);
    if (variable && variable->kind != CXCursor_FunctionDecl && is_uniform_variable(variable) &&
        (has_goto || changed == node || !uniform_value(node) || !is_made_by_all(node, variable)))
        mark(variable);
    if (tree_initializer(node) && !varies[node->name] && !uniform_value(tree_initializer(node)))
        mark(node);
    if (node->kind == CXCursor_CallExpr && call_graph_is_own(node))
        visit_call(node);
    for (size_t i = 0; i < node->count; i++)
        visit(node->children[i], has_goto);
}

/* Whether a goto can take some work-items past an assignment, or back to one. */
static bool has_varying_goto(const struct node *node)
{
    bool found = false;
    if (node->kind == CXCursor_GotoStmt)
        for (const struct node *outer = node; !found && outer; outer = outer->parent)
            found = has_varying_condition(outer) || ends_unevenly(outer);
    for (size_t i = 0; !found && i < node->count; i++)
        found = has_varying_goto(node->children[i]);
    return found;
}

static void visit_function(const struct node *function, bool will_be_linked)
{
    bool is_exported = will_be_linked && !tree_declaration(function)->is_kernel &&
                       clang_getCursorLinkage(function->cursor) != CXLinkage_Internal;
    for (size_t i = 0; is_exported && i < function->count; i++)
        if (function->children[i]->kind == CXCursor_ParmDecl)
            mark(function->children[i]);
    visit(call_graph_body(function), has_varying_goto(function));
}

void uniform_find(struct node *root, bool will_be_linked)
{
    varies = allocate(tree_tokens.count * sizeof *varies);
    do {
        has_changed = false;
        for (size_t i = 0; i < root->count; i++)
            if (race_order_has_barriers(root->children[i]))
                visit_function(root->children[i], will_be_linked);
    } while (has_changed);
}
