/* Recognizes "for (...; k < limit; k += step)", and writes it twice. */
#include "loop.h"

#include "access.h"
#include "emit.h"
#include "origin.h"

#include <string.h>

struct loop {
    struct node *node, *start, *test, *advance, *body;
    struct node *counter, *limit, *step; /* step is NULL for ++ */
    struct node **changed;               /* the variables that the body declares or assigns */
    size_t changed_count;
    struct node **covered;
    size_t covered_count;
};

/* How an integer or an address depends on the counter. */
enum motion { STILL, EVEN, ERRATIC };

size_t loop_start(const struct node *node)
{
    size_t start = node->first;
    while (node->kind == CXCursor_ForStmt && start && starts_with(tree_text(start - 1), "#pragma") &&
           (strstr(tree_text(start - 1), "unroll") || strstr(tree_text(start - 1), "loop")))
        start--;
    return start;
}

static struct node *variable_named(const struct node *node)
{
    node = tree_strip(node);
    return node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
}

/* Work-items must not part ways around a barrier, and a function of the program may hold one. */
static bool may_synchronize(const struct node *call)
{
    const char *name = tree_text(tree_strip(call->children[0])->first);
    return tree_declaration(call) || strstr(name, "barrier") || strstr(name, "fence") ||
           (strstr(name, "group") && !starts_with(name, "get_")) || starts_with(name, "__");
}

/* False if the body cannot be written twice. */
static bool survey_body(struct loop *loop, struct node *node)
{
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
        if (!origin_is_automatic(node))
            return false;
        APPEND(loop->changed, loop->changed_count, node);
        break;
    default:
        break;
    }
    if (tree_changed_by(node)) {
        bool through_pointer;
        struct node *variable = variable_named(shape_root(tree_changed_by(node), &through_pointer));
        if (variable && !through_pointer && !shape_is_array(variable))
            APPEND(loop->changed, loop->changed_count, variable);
    }
    for (size_t i = 0; i < node->count; i++)
        if (!survey_body(loop, node->children[i]))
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

static enum motion worse(enum motion a, enum motion b)
{
    return a > b ? a : b;
}

static enum motion motion_of(const struct loop *loop, const struct node *node);

static enum motion motion_of_address(const struct loop *loop, const struct node *place)
{
    place = tree_strip(place);
    const struct node *container = shape_container(place);
    if (!container)
        return variable_named(place) && !is_changed(loop, variable_named(place)) ? STILL : ERRATIC;
    if (type_is_vector(container->type) || shape_is_swizzle(place))
        return ERRATIC;
    enum motion base =
        shape_is_pointer(container) ? motion_of(loop, container) : motion_of_address(loop, container);
    return place->kind == CXCursor_ArraySubscriptExpr ? worse(base, motion_of(loop, shape_index(place)))
                                                      : base;
}

static enum motion motion_of_operator(const struct loop *loop, const struct node *node)
{
    long long divisor;
    enum motion left = motion_of(loop, node->children[0]), right = motion_of(loop, node->children[1]);
    if (tree_is_binary(node, "+ -") || (tree_is_binary(node, "* <<") && right == STILL) ||
        (tree_is_binary(node, "*") && left == STILL))
        return worse(left, right);
    /* It is computed ahead of any guard in the body, so it must not be able to trap. */
    bool is_safe = tree_is_binary(node, "& | ^ >>") ||
                   (tree_is_binary(node, "/ %") && tree_constant(node->children[1], &divisor) && divisor > 0);
    return is_safe && worse(left, right) == STILL ? STILL : ERRATIC;
}

static enum motion motion_of_variable(const struct loop *loop, const struct node *variable)
{
    if (variable == loop->counter)
        return EVEN;
    return origin_is_automatic(variable) && !variable->address_taken && !is_changed(loop, variable) ? STILL
                                                                                                    : ERRATIC;
}

static enum motion motion_of(const struct loop *loop, const struct node *node)
{
    long long value;
    node = tree_strip(node);
    if (shape_is_array(node))
        return motion_of_address(loop, node);
    if (tree_is_unary(node, "&"))
        return motion_of_address(loop, node->children[0]);
    if (type_is_integer(node->type) && tree_constant(node, &value))
        return STILL;
    if (!type_is_integer(node->type) && !shape_is_pointer(node))
        return ERRATIC;
    if (variable_named(node))
        return motion_of_variable(loop, variable_named(node));
    if (node->kind == CXCursor_CStyleCastExpr && type_size(node->type) >= sizeof(int))
        return motion_of(loop, tree_last_child(node));
    if (tree_is_unary(node, "+ -"))
        return motion_of(loop, node->children[0]);
    if (node->kind == CXCursor_BinaryOperator && node->count == 2)
        return motion_of_operator(loop, node);
    if (node->kind == CXCursor_CallExpr && node->count == 2 &&
        is_one_of(tree_text(node->first),
                  "get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups"))
        return motion_of(loop, node->children[1]) == STILL ? STILL : ERRATIC;
    return ERRATIC;
}

static void find_covered(struct loop *loop, struct node *node)
{
    struct reach reach;
    if (node->kind == CXCursor_UnaryExpr)
        return;
    if (access_reach(node, &reach) && motion_of_address(loop, node) != ERRATIC && origin_of_place(node))
        APPEND(loop->covered, loop->covered_count, node);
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
           origin_is_automatic(loop->counter) && !loop->counter->address_taken;
}

static bool recognize(struct loop *loop)
{
    if (!read_header(loop) || !survey_body(loop, loop->body) || is_changed(loop, loop->counter) ||
        motion_of(loop, loop->limit) != STILL || (loop->step && motion_of(loop, loop->step) != STILL))
        return false;
    find_covered(loop, loop->body);
    return loop->covered_count > 0;
}

static void emit_guard(struct buffer *out, const struct loop *loop)
{
    long long step = 1;
    bool step_is_known = !loop->step || tree_constant(loop->step, &step);
    buffer_print(out, "({ __CLB_COUNT(%s, (%s) - %d, %s, %lld) ", tree_text(loop->counter->name),
                 format("(long)(%s)", emit_unevaluated(loop->limit)), tree_is_binary(loop->test, "<"),
                 loop->step ? format("(%s)", emit_unevaluated(loop->step)) : "1",
                 step_is_known && step > 0 ? step : 1);
    loop->counter->renamed = "__clb_k";
    for (size_t i = 0; i < loop->covered_count; i++) {
        struct reach reach;
        access_reach(loop->covered[i], &reach);
        buffer_print(out, "& __CLB_ALL_INSIDE((&(%s)), %s, %zu, %zu, %zu) ",
                     emit_unevaluated(loop->covered[i]), origin_of_place(loop->covered[i]), reach.skip,
                     reach.bytes, reach.alignment);
    }
    loop->counter->renamed = NULL;
    buffer_print(out, "; })");
}

/* The loop without its first clause, in braces. */
static void emit_copy(struct buffer *out, const struct loop *loop, bool covered)
{
    for (size_t i = 0; i < loop->covered_count; i++)
        loop->covered[i]->covered = covered;
    buffer_print(out, "{ ");
    if (covered)
        emit_tokens(out, loop_start(loop->node), loop->node->first);
    else
        buffer_print(out, "\n#pragma unroll 1\n");
    buffer_print(out, "for (; ");
    emit_span(out, loop->node, loop->test->first, loop->node->last + 1);
    buffer_print(out, "; } ");
}

static bool ends_before_semicolon(const struct node *statement)
{
    while (clang_isStatement(statement->kind) && statement->kind != CXCursor_CompoundStmt &&
           statement->count && tree_last_child(statement)->last == statement->last)
        statement = tree_last_child(statement);
    return statement->kind != CXCursor_CompoundStmt && statement->kind != CXCursor_NullStmt;
}

bool loop_emit(struct buffer *out, struct node *node)
{
    if (node->kind != CXCursor_ForStmt)
        return false;
    struct loop loop = {.node = node};
    if (!emit_is_evaluated() || !recognize(&loop)) {
        emit_span(out, node, loop_start(node), node->last + 1);
        return true;
    }
    /* libclang's range stops short of a closing semicolon, which must not part an "if" from its "else". */
    bool is_open = ends_before_semicolon(node);
    buffer_print(out, "%s{ %s; if (", is_open ? "if (1) " : "", loop.start ? emit_to_string(loop.start) : "");
    emit_guard(out, &loop);
    buffer_print(out, ") ");
    emit_copy(out, &loop, true);
    buffer_print(out, "else ");
    emit_copy(out, &loop, false);
    buffer_print(out, "}%s ", is_open ? " else" : "");
    return true;
}
