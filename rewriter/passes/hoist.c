/* Recognizes "for (...; k < limit; k += step)", and writes it twice, or three times if another pass can
 * save checks too. */
#include "rewriter/passes/hoist.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/joins.h"
#include "rewriter/emit/parts.h"
#include "rewriter/emit/pass.h"
#include "rewriter/emit/provenance.h"
#include "rewriter/passes/bounds.h"
#include "rewriter/sites/rows.h"

struct loop {
    struct node *node, *start, *test, *advance, *body;
    struct node *counter, *limit, *step; /* step is NULL for ++ */
    struct node **changed;               /* the variables that the body declares or assigns */
    size_t changed_count;
    struct site **covered; /* the accesses that are checked in front of the loop */
    size_t covered_count;
};

/* How an integer or an address depends on the counter. */
enum dependence { INVARIANT, LINEAR, IRREGULAR };

static struct node *variable_named(const struct node *node)
{
    node = tree_strip(node);
    return node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
}

/* Work-items must not part ways around a barrier, and a function of the program may hold one. */
static bool may_synchronize(const struct node *call)
{
    const char *name = sites_callee(call);
    return tree_declaration(call) || strstr(name, "barrier") || strstr(name, "fence") ||
           (strstr(name, "group") && !starts_with(name, "get_")) || starts_with(name, "__");
}

/* False if the body cannot be written twice. */
static bool read_body(struct loop *loop, struct node *node)
{
    if (node->gathered_by)
        return false;
    switch (node->kind) {
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_LabelStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_GCCAsmStmt:
        return false;
    case CXCursor_CallExpr:
        if (!node->count || may_synchronize(node))
            return false;
        break;
    case CXCursor_VarDecl:
        if (!lvalue_is_automatic(node))
            return false;
        APPEND(loop->changed, loop->changed_count, node);
        break;
    default:
        break;
    }
    if (tree_changed_by(node)) {
        bool through_pointer;
        struct node *variable = variable_named(lvalue_root(tree_changed_by(node), &through_pointer));
        if (variable && !through_pointer && !lvalue_is_array(variable))
            APPEND(loop->changed, loop->changed_count, variable);
    }
    for (size_t i = 0; i < node->count; i++)
        if (!read_body(loop, node->children[i]))
            return false;
    return true;
}

static bool is_changed(const struct loop *loop, const struct node *variable)
{
    for (size_t i = 0; i < loop->changed_count; i++)
        if (loop->changed[i] == variable)
            return true;
    return false;
}

static enum dependence worse(enum dependence a, enum dependence b)
{
    return a > b ? a : b;
}

static enum dependence dependence_of(const struct loop *loop, const struct node *node);

static enum dependence dependence_of_address(const struct loop *loop, const struct node *place)
{
    place = tree_strip(place);
    const struct node *container = lvalue_container(place);
    if (!container)
        return variable_named(place) && !is_changed(loop, variable_named(place)) ? INVARIANT : IRREGULAR;
    if (type_is_vector(container->type) || lvalue_is_swizzle(place))
        return IRREGULAR;
    enum dependence base = lvalue_is_pointer(container) ? dependence_of(loop, container)
                                                        : dependence_of_address(loop, container);
    return place->kind == CXCursor_ArraySubscriptExpr ? worse(base, dependence_of(loop, lvalue_index(place)))
                                                      : base;
}

static enum dependence dependence_of_operator(const struct loop *loop, const struct node *node)
{
    long long divisor;
    enum dependence left = dependence_of(loop, node->children[0]),
                    right = dependence_of(loop, node->children[1]);
    if (tree_is_binary(node, "+ -") || (tree_is_binary(node, "* <<") && right == INVARIANT) ||
        (tree_is_binary(node, "*") && left == INVARIANT))
        return worse(left, right);
    /* It is computed ahead of any guard in the body, so it must not be able to trap. */
    bool is_safe = tree_is_binary(node, "& | ^ >>") ||
                   (tree_is_binary(node, "/ %") && tree_constant(node->children[1], &divisor) && divisor > 0);
    return is_safe && worse(left, right) == INVARIANT ? INVARIANT : IRREGULAR;
}

static enum dependence dependence_of_variable(const struct loop *loop, const struct node *variable)
{
    if (variable == loop->counter)
        return LINEAR;
    return lvalue_is_automatic(variable) && !variable->address_taken && !is_changed(loop, variable)
               ? INVARIANT
               : IRREGULAR;
}

static enum dependence dependence_of(const struct loop *loop, const struct node *node)
{
    long long value;
    node = tree_strip(node);
    if (lvalue_is_array(node))
        return dependence_of_address(loop, node);
    if (tree_is_unary(node, "&"))
        return dependence_of_address(loop, node->children[0]);
    if (type_is_integer(node->type) && tree_constant(node, &value))
        return INVARIANT;
    if (!type_is_integer(node->type) && !lvalue_is_pointer(node))
        return IRREGULAR;
    if (variable_named(node))
        return dependence_of_variable(loop, variable_named(node));
    if (node->kind == CXCursor_CStyleCastExpr && type_size(node->type) >= sizeof(int))
        return dependence_of(loop, tree_last_child(node));
    if (tree_is_unary(node, "+ -"))
        return dependence_of(loop, node->children[0]);
    if (node->kind == CXCursor_BinaryOperator && node->count == 2)
        return dependence_of_operator(loop, node);
    if (tree_is_work_item_call(node))
        return dependence_of(loop, node->children[1]) == INVARIANT ? INVARIANT : IRREGULAR;
    return IRREGULAR;
}

static void find_covered(struct loop *loop, struct node *node)
{
    struct site *site = sites_at(node, 0);
    struct bounds_range range;
    if (site && bounds_range(site, &range) && dependence_of_address(loop, node) != IRREGULAR &&
        provenance_of_place(node))
        APPEND(loop->covered, loop->covered_count, site);
    for (size_t i = 0; i < node->count; i++)
        find_covered(loop, node->children[i]);
}

/* Parts that are left out have no node, so the parts are told apart by the semicolon after the test. */
static bool read_header(struct loop *loop)
{
    const struct node *node = loop->node;
    if (node->count < 3 || node->parent->kind == CXCursor_UnexposedStmt)
        return false;
    loop->start = node->count == 4 ? node->children[0] : NULL;
    loop->test = node->children[node->count - 3];
    loop->advance = node->children[node->count - 2];
    loop->body = node->children[node->count - 1];
    if (!tree_is_binary(loop->test, "< <=") || !token_is(&tree_tokens.items[loop->test->first - 1], ";") ||
        (!tree_is_unary(loop->advance, "++") && !tree_is_binary(loop->advance, "+=")))
        return false;
    loop->counter = variable_named(loop->test->children[0]);
    loop->limit = loop->test->children[1];
    loop->step = loop->advance->count == 2 ? loop->advance->children[1] : NULL;
    return loop->counter && loop->counter == variable_named(loop->advance->children[0]) &&
           type_is_integer(loop->counter->type) && type_size(loop->counter->type) >= sizeof(int) &&
           lvalue_is_automatic(loop->counter) && !loop->counter->address_taken;
}

static bool recognize(struct loop *loop)
{
    if (!read_header(loop) || !read_body(loop, loop->body) || is_changed(loop, loop->counter) ||
        dependence_of(loop, loop->limit) != INVARIANT ||
        (loop->step && dependence_of(loop, loop->step) != INVARIANT))
        return false;
    if (parts_may_split(loop->body))
        return false;
    find_covered(loop, loop->body);
    return loop->covered_count > 0 && loop->covered[0]->inlining != INLINE_NOWHERE;
}

static void emit_count(struct strbuf *out, const struct loop *loop)
{
    long long step = 1;
    bool step_is_known = !loop->step || tree_constant(loop->step, &step);
    strbuf_printf(out, "({ __CLB_COUNT(%s, (%s) - %d, %s, %lld) ", emit_name(loop->counter),
                  format("(long)(%s)", emit_unevaluated(loop->limit)), tree_is_binary(loop->test, "<"),
                  loop->step ? format("(%s)", emit_unevaluated(loop->step)) : "1",
                  step_is_known && step > 0 ? step : 1);
}

static void emit_guard(struct strbuf *out, const struct loop *loop)
{
    emit_count(out, loop);
    const char *name = loop->counter->renamed;
    loop->counter->renamed = "__clb_k";
    for (size_t i = 0; i < loop->covered_count; i++) {
        const struct site *site = loop->covered[i];
        struct bounds_range range;
        bounds_range(site, &range);
        strbuf_printf(out, "& __CLB_ALL_INSIDE((&(%s)), %s, %zu, %zu, %zu, %u) ",
                      emit_unevaluated(site->node), provenance_of_place(site->node), range.skip, range.bytes,
                      site->alignment, sites_use(site));
        size_t count;
        const struct row *rows = rows_of(site, &count);
        for (size_t j = 0; j < count; j++)
            strbuf_printf(out, "& __CLB_ALL_IN_ROW((%s), %zu) ", emit_unevaluated(rows[j].index),
                          rows[j].count);
    }
    loop->counter->renamed = name;
    strbuf_printf(out, "; })");
}

/* The loop without its first clause, in braces. */
static void emit_copy(struct strbuf *out, const struct loop *loop, bool covered)
{
    for (size_t i = 0; i < loop->covered_count; i++)
        loop->covered[i]->is_hoisted = covered;
    strbuf_printf(out, "{ ");
    if (covered)
        emit_tokens(out, emit_start(loop->node), loop->node->first);
    else
        strbuf_printf(out, "\n#pragma unroll 1\n");
    strbuf_printf(out, "for (; ");
    emit_span(out, loop->node, loop->test->first, loop->node->last + 1);
    strbuf_printf(out, "; } ");
}

/* Writes "if (...) copy else", if a pass can do without its checks of some accesses. */
static void emit_cleared_copy(struct strbuf *out, const struct loop *loop)
{
    struct strbuf conditions = {0};
    for (size_t i = 0; i < loop->covered_count; i++) {
        const char *condition = pass_clear_in_advance(loop->covered[i]);
        strbuf_add(&conditions, condition);
        loop->covered[i]->is_cleared = *condition;
    }
    if (!conditions.length)
        return;
    strbuf_add(out, "if (");
    emit_count(out, loop);
    strbuf_printf(out, "%s; })) ", strbuf_string(&conditions));
    emit_copy(out, loop, true);
    strbuf_add(out, "else ");
    for (size_t i = 0; i < loop->covered_count; i++)
        loop->covered[i]->is_cleared = false;
}

bool hoist_loop(struct strbuf *out, struct node *node)
{
    struct loop loop = {.node = node};
    if (node->kind != CXCursor_ForStmt || !emit_is_evaluated() || !recognize(&loop))
        return false;
    /* libclang's range stops short of a closing semicolon, which must not part an "if" from its "else". */
    bool is_open = tree_ends_before_semicolon(node);
    strbuf_printf(out, "%s{ %s; if (%s", is_open ? "if (1) " : "",
                  loop.start ? emit_to_string(loop.start) : "",
                  loop.covered[0]->inlining == INLINE_ON_GPU ? "!__CLB_IS_CPU && " : "");
    /* PoCL puts barriers into the loops of a kernel that has one, and work-items may take different copies.
     */
    if (joins_are_needed())
        strbuf_add(out, "!__CLB_HAS_JOINS && ");
    emit_guard(out, &loop);
    strbuf_printf(out, ") { ");
    emit_cleared_copy(out, &loop);
    emit_copy(out, &loop, true);
    strbuf_printf(out, "} else ");
    emit_copy(out, &loop, false);
    strbuf_printf(out, "}%s ", is_open ? " else" : "");
    return true;
}
