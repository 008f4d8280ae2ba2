#include "rewriter/sites/flow.h"

#include "rewriter/sites/call_graph.h"
#include "rewriter/support.h"

enum { MOST_FOLLOWED_LANES = 16 };

unsigned flow_lanes(CXType type)
{
    if (type_is_vector(type))
        return clang_getNumElements(type) <= MOST_FOLLOWED_LANES ? clang_getNumElements(type) : 0;
    return type_is_integer(type) || type.kind == CXType_Float || type.kind == CXType_Double ||
           type.kind == CXType_Half || type.kind == CXType_Float16;
}

static struct lanes first_lanes(size_t count)
{
    struct lanes lanes = {0};
    for (; lanes.count < count && lanes.count < MOST_FOLLOWED_LANES; lanes.count++)
        lanes.index[lanes.count] = lanes.count;
    return lanes;
}

/* Empty if the lane is chosen at run time. */
static struct lanes select_part(struct lanes from, const struct node *part)
{
    long long index;
    if (lvalue_is_swizzle(part))
        return from.count ? lanes_swizzle(from, part) : from;
    return tree_constant(lvalue_index(part), &index) && (size_t)index < from.count
               ? (struct lanes){1, {from.index[index]}}
               : (struct lanes){0};
}

struct flow_access flow_access(const struct node *node)
{
    if (lvalue_is_component(node)) {
        struct flow_access whole = flow_access(lvalue_container(node));
        return (struct flow_access){whole.site, select_part(whole.lanes, node)};
    }
    struct site *site = sites_at(node, 0);
    if (site && site->form == FORM_VECTOR_MOVE)
        return (struct flow_access){site, first_lanes(site->bytes / type_size(site->type))};
    if (!site || site->form != FORM_LVALUE)
        return (struct flow_access){0};
    struct lanes all = first_lanes(flow_lanes(site->type));
    return (struct flow_access){site, lvalue_is_arrow_swizzle(node) ? select_part(all, node) : all};
}

struct lanes flow_swizzle(const struct node *node)
{
    return select_part(first_lanes(flow_lanes(node->children[0]->type)), node);
}

/* Whether node is one of the as_type functions. */
static bool reinterprets(const struct node *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->count == 1 &&
           node->children[0]->first > node->first && starts_with(tree_text(node->first), "as_");
}

bool flow_has_integers(CXType type)
{
    return type_is_integer(type_is_vector(type) ? clang_getCanonicalType(clang_getElementType(type)) : type);
}

bool flow_converts(const struct node *node, const struct node *operand)
{
    return flow_has_integers(node->type) != flow_has_integers(operand->type) && !reinterprets(node);
}

static struct flow from_children(enum flow_kind kind, struct node *node, size_t first, size_t count)
{
    return (struct flow){kind, node->children + first, count};
}

static bool is_image_call(const struct node *call)
{
    return strstr(sites_callee(call), "_image") != NULL;
}

/* These hand on the values of other work-items or lanes, which may well be the only ones that are written. */
static bool only_moves_values(const char *name)
{
    return strstr(name, "shuffle") || strstr(name, "broadcast") || strstr(name, "exclusive") ||
           strstr(name, "rotate_") || strstr(name, "group_rotate") || starts_with(name, "__");
}

static struct flow flow_of_builtin(struct node *call)
{
    const char *name = sites_callee(call);
    size_t count = call->count - 1;
    const struct site *site = sites_at(call, 0);
    if (site && site->form == FORM_VECTOR_MOVE)
        return (struct flow){FLOW_LOAD};
    if (starts_with(name, "convert_") || strcmp(name, "__builtin_expect") == 0)
        return from_children(FLOW_COPY, call, 1, 1);
    if (strcmp(name, "select") == 0 && count == 3)
        return (struct flow){FLOW_CHOICE, call->children + 1, 2, call->children[3]};
    if (strcmp(name, "bitselect") == 0 && count == 3)
        return from_children(FLOW_BLEND, call, 1, 2);
    count -= site && site->form == FORM_SECOND_RESULT;
    bool is_lane_by_lane = !is_one_of(name, "normalize fast_normalize");
    for (size_t i = 1; i <= count; i++) {
        unsigned lanes = flow_lanes(call->children[i]->type);
        if (!lanes || only_moves_values(name))
            return (struct flow){FLOW_NONE};
        is_lane_by_lane &= lanes == 1 || lanes == flow_lanes(call->type);
    }
    return from_children(is_lane_by_lane ? FLOW_COMPUTE : FLOW_REDUCE, call, 1, count);
}

static struct flow flow_of_cast(struct node *node)
{
    CXType from = tree_last_child(node)->type;
    bool keeps_lanes = flow_lanes(from) == flow_lanes(node->type);
    return keeps_lanes || (flow_lanes(from) == 1 && !reinterprets(node))
               ? from_children(FLOW_COPY, node, node->count - 1, 1)
               : (struct flow){FLOW_NONE};
}

static bool short_circuits(const struct node *node)
{
    return tree_is_binary(node, "&& ||") && !type_is_vector(node->type);
}

static struct flow flow_of_operator(struct node *node)
{
    if (tree_changed_by(node))
        return from_children(FLOW_ASSIGNED, node, 0, 1);
    if (tree_is_binary(node, ","))
        return from_children(FLOW_COPY, node, 1, 1);
    if (tree_is_unary(node, "+ - ~ !") || (node->kind == CXCursor_BinaryOperator && !short_circuits(node)))
        return from_children(FLOW_COMPUTE, node, 0, node->count);
    return (struct flow){FLOW_NONE};
}

struct flow flow_of(struct node *node)
{
    if (!clang_isExpression(node->kind) || !flow_lanes(node->type))
        return (struct flow){FLOW_NONE};
    if (node->kind == CXCursor_CallExpr)
        return call_graph_is_own(node) ? (struct flow){FLOW_RESULT}
               : node->count > 1       ? flow_of_builtin(node)
                                       : (struct flow){FLOW_NONE};
    if (flow_access(node).site)
        return (struct flow){FLOW_LOAD};
    if (!node->count)
        return (struct flow){FLOW_NONE};
    if (lvalue_is_component(node))
        return from_children(FLOW_SWIZZLE, node, 0, 1);
    if (tree_is_implicit_cast(node) || node->kind == CXCursor_CStyleCastExpr ||
        node->kind == CXCursor_ParenExpr || reinterprets(node))
        return flow_of_cast(node);
    if (node->kind == CXCursor_CompoundLiteralExpr && type_is_vector(node->type))
        return from_children(FLOW_JOIN, tree_last_child(node), 0, tree_last_child(node)->count);
    if (node->kind == CXCursor_ConditionalOperator && node->count == 3)
        return (struct flow){FLOW_CHOICE, node->children + 1, 2, node->children[0]};
    return flow_of_operator(node);
}

static bool is_condition(const struct node *node)
{
    const struct node *parent = node->parent;
    switch (parent->kind) {
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
    case CXCursor_SwitchStmt:
        return node == parent->children[0];
    case CXCursor_ConditionalOperator:
        return node == parent->children[0] && !type_is_vector(node->type);
    case CXCursor_DoStmt:
        return node == tree_last_child(parent);
    case CXCursor_ForStmt:
        return is_one_of(tree_text(node->first - 1), ";") && is_one_of(tree_text(node->last + 1), ";");
    default:
        return short_circuits(parent);
    }
}

static enum fate fate_of_argument(const struct node *node)
{
    struct node *call = node->parent;
    const char *name = sites_callee(call);
    if (call_graph_is_own(call))
        return FATE_KEPT;
    const struct site *site = sites_at(call, 0);
    if (site && site->form == FORM_VECTOR_MOVE)
        return node == call->children[site->argument] ? FATE_INDEXES : FATE_NONE;
    if (flow_of(call).kind != FLOW_NONE || only_moves_values(name))
        return FATE_NONE;
    bool stores = strstr(name, "write") || strstr(name, "store") || strstr(name, "_init") ||
                  strstr(name, "_xchg") || starts_with(name, "atomic_exchange");
    if (is_image_call(call) && !(stores && node == tree_last_child(call)))
        return FATE_INDEXES;
    return stores ? FATE_KEPT : FATE_DECIDES;
}

enum fate flow_fate(const struct node *node)
{
    const struct node *parent = node->parent;
    if (!clang_isExpression(node->kind) || node->kind == CXCursor_InitListExpr || !flow_lanes(node->type))
        return FATE_NONE;
    if (is_condition(node))
        return FATE_DECIDES;
    switch (parent->kind) {
    case CXCursor_ArraySubscriptExpr:
        return node == lvalue_index(parent) ? FATE_INDEXES : FATE_NONE;
    case CXCursor_CallExpr:
        return fate_of_argument(node);
    case CXCursor_InitListExpr:
        return flow_of(parent->parent).kind == FLOW_JOIN ? FATE_NONE : FATE_KEPT;
    case CXCursor_VarDecl:
    case CXCursor_ReturnStmt:
        return FATE_KEPT;
    default:
        if (tree_is_binary(parent, "+ - += -=") && lvalue_is_pointer(parent))
            return FATE_INDEXES;
        bool is_designated = parent->kind == CXCursor_UnexposedExpr && parent->first < node->first &&
                             is_one_of(tree_text(node->first - 1), "=");
        return is_designated ? FATE_KEPT : FATE_NONE;
    }
}

/* The fourth coordinate of a pixel is ignored, and an image may have only one channel. */
unsigned flow_lanes_used(const struct node *node)
{
    if (node->parent->kind == CXCursor_CallExpr && !call_graph_is_own(node->parent) &&
        is_image_call(node->parent))
        return flow_fate(node) == FATE_INDEXES ? 7 : 1;
    return (1u << flow_lanes(node->type)) - 1;
}
