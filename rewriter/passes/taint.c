#include "rewriter/passes/taint.h"

#include "rewriter/passes/bitmaps.h"
#include "rewriter/sites/assignment.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/site_table.h"
#include "rewriter/support.h"

#include <inttypes.h>

static bool is_linked_later;

const char *taint_variable(const struct node *variable)
{
    return format("__clb_taint%zu", variable->name);
}

static struct node *register_of(const struct node *lvalue)
{
    const struct site *site = flow_access(tree_strip(lvalue)).site;
    struct node *variable = site && site->form == FORM_LVALUE ? tree_declaration(site->node) : NULL;
    return bitmaps_is_register(variable) ? variable : NULL;
}

struct node *taint_variable_of(const struct node *lvalue)
{
    struct node *variable = register_of(lvalue);
    return variable && variable->is_tainted ? variable : NULL;
}

/* Other sources could not know of the hidden parameters. */
struct node *taint_followed_definition(const struct node *function_or_call)
{
    const struct node *first = tree_declaration(function_or_call);
    bool is_followed = first && !first->is_kernel &&
                       (!is_linked_later || clang_getCursorLinkage(first->cursor) == CXLinkage_Internal);
    return is_followed ? first->definition : NULL;
}

static struct node *parameter_for(const struct node *argument)
{
    const struct node *call = argument->parent, *definition = taint_followed_definition(call);
    for (size_t i = 0, position = 1; definition && i < definition->count && position < call->count; i++)
        if (definition->children[i]->kind == CXCursor_ParmDecl && call->children[position++] == argument)
            return definition->children[i];
    return NULL;
}

static struct node *possible_keeper(const struct node *value)
{
    struct node *keeper = value->parent;
    if (keeper->kind == CXCursor_ReturnStmt) {
        while (keeper->kind != CXCursor_FunctionDecl)
            keeper = keeper->parent;
        return taint_followed_definition(keeper);
    }
    if (keeper->kind == CXCursor_CallExpr)
        keeper = parameter_for(value);
    else if (tree_initializer(keeper) != value)
        return NULL;
    return bitmaps_is_register(keeper) ? keeper : NULL;
}

struct node *taint_keeper(const struct node *value)
{
    struct node *keeper = possible_keeper(value);
    return keeper && keeper->is_tainted ? keeper : NULL;
}

static bool may_be_tainted(struct node *node)
{
    struct flow flow = flow_of(node);
    if (flow.kind == FLOW_LOAD)
        return taint_variable_of(node) || bitmaps_may_cover(flow_access(node).site);
    if (flow.kind == FLOW_ASSIGNED)
        return taint_variable_of(flow.operands[0]);
    if (flow.kind == FLOW_RESULT)
        return taint_followed_definition(node) && taint_followed_definition(node)->is_tainted;
    bool found = flow.condition && flow_fate(flow.condition) == FATE_NONE && may_be_tainted(flow.condition);
    for (size_t i = 0; !found && i < flow.count; i++)
        found = may_be_tainted(flow.operands[i]);
    return found;
}

/* A value, and the variable, parameter or function that gets it. */
struct transfer {
    struct node *value, *keeper;
};

static void find_transfers(struct node *node, struct transfer **transfers, size_t *count)
{
    if (node->kind == CXCursor_VarDecl && bitmaps_is_register(node) && !tree_initializer(node))
        node->is_tainted = !assignment_precedes_reads(node);
    if (tree_changed_by(node) && node->count == 2 && register_of(node->children[0]))
        APPEND(*transfers, *count, ((struct transfer){node->children[1], register_of(node->children[0])}));
    if (flow_fate(node) == FATE_KEPT && possible_keeper(node))
        APPEND(*transfers, *count, ((struct transfer){node, possible_keeper(node)}));
    for (size_t i = 0; i < node->count; i++)
        if (sites_is_evaluated(node, node->children[i]))
            find_transfers(node->children[i], transfers, count);
}

void taint_prepare(struct node *root, bool will_be_linked)
{
    struct transfer *transfers = NULL;
    size_t count = 0;
    is_linked_later = will_be_linked;
    for (size_t i = 0; i < root->count; i++) {
        const struct node *first = tree_declaration(root->children[i]);
        if (first && first->is_needed)
            find_transfers(root->children[i], &transfers, &count);
    }
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (size_t i = 0; i < count; i++)
            if (!transfers[i].keeper->is_tainted && may_be_tainted(transfers[i].value))
                has_spread = transfers[i].keeper->is_tainted = true;
    }
}

const char *taint_temporary(struct temporaries *temporaries, const struct node *node, const char *type,
                            const char *zero)
{
    const char *name = format("__clb_%zu_%zu_%s", node->first, node->last, type);
    APPEND(temporaries->items, temporaries->count, ((struct temporary){type, name, zero}));
    return name;
}

static const char *either(const char *a, const char *b)
{
    return a && b ? format("__clb_either_taint(%s, %s)", a, b) : a ? a : b;
}

static const char *or_clean(const char *taint)
{
    return taint ? taint : "__CLB_CLEAN";
}

static const char *apply(const char *function, const char *taint)
{
    return taint ? format("%s(%s)", function, taint) : NULL;
}

static const char *spread(const char *taint, unsigned lanes)
{
    return taint ? format("__clb_spread(%s, %#xu)", taint, (1u << lanes) - 1) : NULL;
}

/* Lane i of the value is lanes.index[i] of the whole. */
static const char *move_lanes(const char *taint, struct lanes lanes, bool is_from_whole)
{
    uint64_t in_whole = 0, in_value = 0;
    unsigned count = 0;
    bool is_run = true;
    for (size_t i = lanes.count; i-- > 0;) {
        is_run &= lanes.index[i] == lanes.index[0] + i && lanes.index[i] < MOST_LANES;
        if (lanes.index[i] < MOST_LANES) {
            in_whole = in_whole << 4 | lanes.index[i];
            in_value = in_value << 4 | i;
            count++;
        }
    }
    if (!taint || !count)
        return NULL;
    uint64_t from = is_from_whole ? in_whole : in_value, to = is_from_whole ? in_value : in_whole;
    return is_run
               ? format("__clb_shift_lanes(%s, %d, %d, %u)", taint, (int)(from & 15), (int)(to & 15), count)
               : format("__clb_move_lanes(%s, %#" PRIx64 "ul, %#" PRIx64 "ul, %u)", taint, from, to, count);
}

const char *taint_scatter(const char *taint, struct lanes lanes)
{
    return lanes.count == 1 && lanes.index[0] == 0 ? taint : move_lanes(taint, lanes, false);
}

static const char *taint_of_load(struct node *node, struct temporaries *temporaries)
{
    struct flow_access access = flow_access(node);
    struct site *site = access.site;
    const struct node *variable = taint_variable_of(node);
    if (!lanes_mask(access.lanes) || (!variable && !bitmaps_may_cover(site)))
        return NULL;
    const char *whole = variable ? taint_variable(variable)
                                 : (site->taint = taint_temporary(temporaries, node, "__clb_taint", "0"));
    if (variable && variable->kind == CXCursor_VarDecl && !tree_initializer(variable))
        whole = format("__clb_read_variable(%s, __CLB_SITE(%u), %#xu, %zu)", whole, site_table_number(site),
                       (unsigned)lanes_mask(access.lanes), type_lane_size(site->type));
    return site->node == node && !lvalue_is_arrow_swizzle(node) ? whole
                                                                : move_lanes(whole, access.lanes, true);
}

static const char *lanes_not_zero(struct node *node, struct temporaries *temporaries)
{
    return node->true_lanes = taint_temporary(temporaries, node, "clb_u32", "0");
}

/* A scalar stands for each lane of a vector. */
static const char *taint_in_lanes(struct node *node, unsigned lanes, struct temporaries *temporaries)
{
    const char *taint = taint_of(node, temporaries);
    return flow_lanes(node->type) == lanes ? taint : spread(taint, lanes);
}

static const char *taint_of_choice(struct node *node, struct flow flow, struct temporaries *temporaries)
{
    unsigned lanes = flow_lanes(node->type);
    bool is_select = node->kind == CXCursor_CallExpr;
    const char *if_true = taint_in_lanes(flow.operands[is_select], lanes, temporaries);
    const char *if_false = taint_in_lanes(flow.operands[!is_select], lanes, temporaries);
    const char *chosen = if_true || if_false ? format("__clb_chosen_taint(%s, %s, %s)",
                                                      lanes_not_zero(flow.condition, temporaries),
                                                      or_clean(if_true), or_clean(if_false))
                                             : NULL;
    if (flow_fate(flow.condition) != FATE_NONE)
        return chosen;
    return either(apply("__clb_computed", taint_of(flow.condition, temporaries)), chosen);
}

static bool may_be_zero(const struct node *node)
{
    long long value;
    return flow_lanes(node->type) && (!tree_constant(node, &value) || value == 0);
}

/* Programs drop a value by multiplying it by a flag, or with a mask. */
static bool is_masking(const struct node *node)
{
    return tree_is_binary(node, "& *") && flow_has_integers(node->type) && may_be_zero(node->children[0]) &&
           may_be_zero(node->children[1]);
}

static bool is_truth_value(const struct node *node)
{
    node = tree_strip(node);
    return node->type.kind == CXType_Bool || tree_is_binary(node, "< <= > >= == != && ||") ||
           tree_is_unary(node, "!") ||
           (tree_is_binary(node, "| &") && is_truth_value(node->children[0]) &&
            is_truth_value(node->children[1]));
}

/* The lanes of an operand that leave the result to the other. One true operand settles "a | b". */
static const char *lanes_undecided(struct node *operand, struct temporaries *temporaries)
{
    return format("%s%s", tree_is_binary(operand->parent, "|") ? "~" : "",
                  lanes_not_zero(operand, temporaries));
}

static const char *taint_of_operands(struct node *node, struct flow flow, struct temporaries *temporaries)
{
    const char *all = NULL, *each[2] = {NULL};
    for (size_t i = 0; i < flow.count; i++) {
        each[i % 2] = flow.kind == FLOW_REDUCE
                          ? spread(taint_of(flow.operands[i], temporaries), flow_lanes(node->type))
                          : taint_in_lanes(flow.operands[i], flow_lanes(node->type), temporaries);
        all = either(all, each[i % 2]);
    }
    if (all && (is_masking(node) || (tree_is_binary(node, "|") && is_truth_value(node))))
        all = format("__clb_unless_settled(%s, %s, %s, %s)", or_clean(each[0]),
                     each[1] ? lanes_undecided(flow.operands[0], temporaries) : "0", or_clean(each[1]),
                     each[0] ? lanes_undecided(flow.operands[1], temporaries) : "0");
    if (all && node->kind == CXCursor_CallExpr && strcmp(sites_callee(node), "cross") == 0)
        all = format("__clb_only(%s, 7)", all);
    bool may_pick_bytes = tree_is_binary(node, "& | ^ << >>") || tree_is_unary(node, "~");
    return apply("__clb_computed", may_pick_bytes ? apply("__clb_unless_partly", all) : all);
}

static const char *taint_of_join(struct flow flow, struct temporaries *temporaries)
{
    const char *all = NULL;
    unsigned at = 0;
    for (size_t i = 0; i < flow.count; i++) {
        const char *taint = taint_of(flow.operands[i], temporaries);
        unsigned lanes = flow_lanes(flow.operands[i]->type);
        all = either(all, taint && at ? format("__clb_shift_lanes(%s, 0, %u, %u)", taint, at, lanes) : taint);
        at += lanes;
    }
    return all;
}

const char *taint_of(struct node *node, struct temporaries *temporaries)
{
    struct flow flow = flow_of(node);
    const char *taint, *other;
    switch (flow.kind) {
    case FLOW_LOAD:
        return taint_of_load(node, temporaries);
    case FLOW_ASSIGNED:
        return may_be_tainted(node) ? taint_of(flow.operands[0], temporaries) : NULL;
    case FLOW_RESULT:
        return may_be_tainted(node) ? node->taint = taint_temporary(temporaries, node, "__clb_taint", "0")
                                    : NULL;
    case FLOW_COPY:
        taint = taint_in_lanes(flow.operands[0], flow_lanes(node->type), temporaries);
        if (flow_converts(node, flow.operands[0]))
            return apply("__clb_computed", taint);
        return type_lane_size(node->type) < type_lane_size(flow.operands[0]->type)
                   ? apply("__clb_unless_partly", taint)
                   : taint;
    case FLOW_SWIZZLE:
        return move_lanes(taint_of(flow.operands[0], temporaries), flow_swizzle(node), true);
    case FLOW_JOIN:
        return taint_of_join(flow, temporaries);
    case FLOW_CHOICE:
        return taint_of_choice(node, flow, temporaries);
    case FLOW_BLEND:
        taint = taint_of(flow.operands[0], temporaries);
        other = taint_of(flow.operands[1], temporaries);
        return taint && other ? format("__clb_both(%s, %s)", taint, other) : NULL;
    case FLOW_COMPUTE:
    case FLOW_REDUCE:
        return taint_of_operands(node, flow, temporaries);
    default:
        return NULL;
    }
}

/* Whether value is "target & mask", perhaps with more bits put in. */
static bool masks(const struct node *value, const struct node *target)
{
    value = tree_strip(value);
    bool found = false;
    for (size_t i = 0; i < value->count && tree_is_binary(value, "& | ^ +"); i++)
        found |= tree_is_binary(value, "&")
                     ? strcmp(tokens_spell(tree_tokens_of(tree_strip(value->children[i]))),
                              tokens_spell(tree_tokens_of(target))) == 0
                     : masks(value->children[i], target);
    return found;
}

const char *taint_assigned(struct node *assignment, struct temporaries *temporaries)
{
    struct node *target = assignment->children[0];
    /* Programs fill a word piece by piece, and each time clear that piece with a mask. */
    if (tree_is_binary(assignment, "&=") ||
        (tree_is_binary(assignment, "=") && masks(assignment->children[1], tree_strip(target))))
        return NULL;
    const char *taint = assignment->count == 2
                            ? taint_in_lanes(assignment->children[1], flow_lanes(target->type), temporaries)
                            : NULL;
    if (tree_is_binary(assignment, "="))
        return taint;
    taint = either(taint_of(target, temporaries), taint);
    return apply("__clb_computed",
                 tree_is_binary(assignment, "|= ^= <<= >>=") ? apply("__clb_unless_partly", taint) : taint);
}

const char *taint_enclose(struct strbuf *out, struct node *node)
{
    if (!node->true_lanes)
        return NULL;
    /* A vector chooses by the top bit of each lane. Its type may be that of a scalar before a conversion. */
    const struct node *value = node;
    while (tree_is_implicit_cast(value))
        value = value->children[0];
    struct strbuf lanes = {0};
    bool chooses = flow_of(node->parent).condition == node;
    for (unsigned i = 0; type_is_vector(value->type) && i < flow_lanes(value->type); i++)
        strbuf_printf(&lanes,
                      chooses ? " | (__clb_tested.s%x >> (8 * sizeof __clb_tested.s0 - 1) & 1) << %u"
                              : " | (__clb_tested.s%x != 0) << %u",
                      i, i);
    strbuf_add(out, "({ __auto_type __clb_tested = (");
    return format("); %s = 0%s; __clb_tested; }) ", node->true_lanes,
                  lanes.length ? strbuf_string(&lanes) : " - (__clb_tested != 0)");
}
