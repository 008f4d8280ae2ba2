#include "rewriter/passes/uninitialized.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/provenance.h"
#include "rewriter/passes/bitmaps.h"
#include "rewriter/passes/taint.h"
#include "rewriter/passes/taint_calls.h"
#include "rewriter/sites/site_table.h"

EMBED_FILE(uninitialized_runtime, "rewriter/runtime/bitmaps.cl" EMBED_NEXT
                                  "rewriter/runtime/taint.cl" EMBED_NEXT "rewriter/runtime/uninitialized.cl");

/* Bits of a taint's first word. */
enum { COMPUTED_SHIFT = 16 };
static const unsigned any_lane = 0xffff, computed_lanes = 0xffffu << COMPUTED_SHIFT;

enum { MOST_INLINED_BYTES = 128 };

static void prepare(struct node *root, bool will_be_linked)
{
    bitmaps_prepare(root, will_be_linked);
    taint_prepare(root, will_be_linked);
}

/* The lanes that an access touches. What is no number counts as one lane. */
struct shape {
    unsigned lanes, first, end;
    size_t lane_bytes;
};

static struct shape shape_of(const struct site *site)
{
    if (!flow_lanes(site->type))
        return (struct shape){1, 0, 1, site->bytes};
    size_t bytes = type_lane_size(site->type);
    /* A store of three lanes may write the fourth as well. */
    size_t count =
        site->kind == SITE_WRITE || site->form != FORM_LVALUE ? site->bytes / bytes : flow_lanes(site->type);
    unsigned lanes = site->lanes ? site->lanes : (1u << count) - 1;
    return (struct shape){lanes, __builtin_ctz(lanes), 32 - __builtin_clz(lanes), bytes};
}

/* The bits of a private variable with constant indices fold away once they are inlined. A loop over many
 * bytes is never inlined. */
static enum site_inlining inlining_of(const struct site *site)
{
    bool folds = site->space == CLB_PRIVATE && site->inlining != INLINE_NOWHERE &&
                 (site->form == FORM_INITIALIZER ||
                  (site->form == FORM_LVALUE && lvalue_is_surely_inside(site->node)));
    return site->bytes > MOST_INLINED_BYTES ? INLINE_NOWHERE : folds ? INLINE_ALWAYS : site->inlining;
}

/* Gives the start of a call. */
static const char *call_at(const struct site *site, const char *function, const char *cursor)
{
    return format("__CLB_INLINING_%d(%s)(__clb, %s, %d", inlining_of(site), function, cursor, site->space);
}

static const char *load(struct site *site, const char *cursor)
{
    struct shape shape = shape_of(site);
    return format("%s, __CLB_SITE(%u), %u, %u, %zu)", call_at(site, "__clb_load", cursor),
                  site_table_number(site), shape.first, shape.end, shape.lane_bytes);
}

static const char *store(struct site *site, const char *cursor, const char *taint)
{
    struct shape shape = shape_of(site);
    if (!taint && shape.lanes == (1u << shape.end) - (1u << shape.first))
        return format("%s, %zu, %zu)", call_at(site, "__clb_write_bytes", cursor),
                      shape.first * shape.lane_bytes, shape.end * shape.lane_bytes);
    return format("%s, %s, __CLB_SITE(%u), %#xu, %zu)", call_at(site, "__clb_store", cursor),
                  taint ? taint : "__CLB_CLEAN", site_table_number(site), shape.lanes, shape.lane_bytes);
}

static const char *use(const char *taint, unsigned bits, unsigned site)
{
    return format("__clb_use(__clb, %s, %#xu, __CLB_SITE(%u))", taint, bits, site);
}

static bool atomic_needs_old_value(const struct site *site)
{
    const char *name = sites_callee(site->node);
    return flow_lanes(site->type) && !strstr(name, "_xchg") && !strstr(name, "_init") &&
           !strstr(name, "_store") && !strstr(name, "_and") && !strstr(name, "_clear") &&
           !starts_with(name, "atomic_exchange");
}

/* Whether an access reads or writes is known from the site, but for a few atomic functions. */
static const char *check_atomic(struct site *site, const char *cursor)
{
    struct site plain = *site;
    if (site->type.kind == CXType_Atomic)
        plain.type = clang_getCanonicalType(clang_Type_getValueType(site->type));
    plain.number = site_table_number(site) + 1;
    const char *read =
        atomic_needs_old_value(&plain) ? use(load(&plain, cursor), any_lane, plain.number - 1) : "(void)0";
    return format("(%s, %s, 1)", read, store(&plain, cursor, NULL));
}

static const char *check_site(struct site *site, struct site_operands operands)
{
    bool is_read = site->kind == SITE_READ;
    if (!bitmaps_may_cover(site) || (is_read && !site->taint && !site->cursor))
        return NULL;
    const char *cursor = bitmaps_cursor(site, operands.address);
    if (site->form == FORM_ATOMIC)
        return check_atomic(site, cursor);
    if (site->form == FORM_GROUP_COPY)
        return format("(__clb_write_elements(__clb, %s, %d, __clb_a2, %s, %zu), 1)", cursor, site->space,
                      strstr(sites_callee(site->node), "strided") && site->space == CLB_GLOBAL ? "__clb_a3"
                                                                                               : "1",
                      site->bytes);
    if (site->form == FORM_BYTES)
        return format("(__clb_write_bytes_called(__clb, %s, %d, 0, %s), 1)", cursor, site->space,
                      operands.bytes);
    struct strbuf check = {0};
    if (site->cursor)
        strbuf_printf(&check, "%s = %s), ", site->cursor, call_at(site, "__clb_located", cursor));
    if (site->taint && !site->is_cleared)
        strbuf_printf(&check, "%s = %s, ", site->taint, load(site, site->cursor ? site->cursor : cursor));
    if (!is_read && !site->cursor)
        strbuf_printf(&check, "%s, ", store(site, cursor, NULL));
    return format("(%s1)", strbuf_string(&check));
}

static const char *clear_in_advance(struct site *site)
{
    if (site->kind != SITE_READ || site->space != CLB_LOCAL || !flow_lanes(site->type) ||
        !bitmaps_may_cover(site))
        return NULL;
    unsigned n = site_table_number(site);
    strbuf_printf(&emit_frame.declarations, "__clb_scan __clb_scan%u = {0, 0};\n", n);
    return format("__clb_is_all_written(__clb, %s, &__clb_scan%u, __CLB_ROUNDS)",
                  provenance_of_place(site->node), n);
}

/* Evaluates node, then the action, and has node's value. */
static const char *follow_with(struct strbuf *out, const struct node *node,
                               const struct temporaries *temporaries, const char *action)
{
    strbuf_add(out, "({ ");
    for (size_t i = 0; i < temporaries->count; i++)
        strbuf_printf(out, "%s %s = %s; ", temporaries->items[i].type, temporaries->items[i].name,
                      temporaries->items[i].zero);
    if (node->type.kind == CXType_Void || tree_is_discarded(node))
        return format("; %s; }) ", action);
    strbuf_add(out, "__auto_type __clb_value = (");
    return format("); %s; __clb_value; }) ", action);
}

static const char *keep_cursor(struct site *site, struct temporaries *temporaries)
{
    return site->cursor = taint_temporary(temporaries, site->node, "__clb_cursor", "__CLB_NO_CURSOR");
}

/* The site of a struct that is copied from memory with a bitmap, or NULL. */
static struct site *copied_struct(const struct node *value)
{
    struct site *site = value->type.kind == CXType_Record ? sites_at(tree_strip(value), 0) : NULL;
    return site && site->form == FORM_LVALUE && bitmaps_may_cover(site) ? site : NULL;
}

static const char *copy_struct(const struct site *to, const char *cursor, struct site *from,
                               struct temporaries *temporaries)
{
    return format("%s, %s, %d, %zu)", call_at(to, "__clb_copy_bytes", cursor), keep_cursor(from, temporaries),
                  from->space, from->bytes);
}

/* What has to follow the initializer of a variable that has a bitmap. */
static const char *initialize(struct node *value, struct temporaries *temporaries)
{
    struct site *site = sites_at(value->parent, 0);
    const char *cursor = bitmaps_cursor_of_variable(value->parent);
    if (copied_struct(value))
        return copy_struct(site, cursor, copied_struct(value), temporaries);
    return store(site, cursor, taint_of(value, temporaries));
}

static const char *assign_variable(struct node *assignment, struct temporaries *temporaries)
{
    const struct node *target = tree_strip(assignment->children[0]);
    const char *name = taint_variable(taint_variable_of(target));
    const char *taint = taint_assigned(assignment, temporaries);
    if (target->kind == CXCursor_DeclRefExpr)
        return format("%s = %s", name, taint ? taint : "__CLB_CLEAN");
    struct lanes lanes = flow_access(target).lanes;
    const char *rest = format("__clb_only(%s, ~%#xu)", name, (unsigned)lanes_mask(lanes));
    taint = taint_scatter(taint, lanes);
    return format("%s = %s", name, taint ? format("__clb_either_taint(%s, %s)", taint, rest) : rest);
}

/* What has to follow an assignment or a vector store, or NULL. */
static const char *assignment_action(struct node *node, struct temporaries *temporaries)
{
    struct node *target = tree_changed_by(node);
    if (target && taint_variable_of(target))
        return assign_variable(node, temporaries);
    struct flow_access access = flow_access(target ? tree_strip(target) : node);
    struct site *site = access.site;
    if (!site || (!target && (site->form != FORM_VECTOR_MOVE || site->kind != SITE_WRITE)))
        return NULL;
    if (target && node->count == 2 && copied_struct(node->children[1]) && bitmaps_may_cover(site))
        return copy_struct(site, keep_cursor(site, temporaries), copied_struct(node->children[1]),
                           temporaries);
    if (!lanes_mask(access.lanes))
        return NULL;
    const char *taint = target ? taint_assigned(node, temporaries) : taint_of(node->children[1], temporaries);
    if (!taint)
        return NULL;
    if (!bitmaps_may_cover(site))
        return use(taint, computed_lanes, site_table_number(site));
    return store(site, keep_cursor(site, temporaries), taint_scatter(taint, access.lanes));
}

/* What has to follow a value that is used or kept, or NULL. */
static const char *fate_action(struct node *node, struct temporaries *temporaries)
{
    if (node->parent->bitmap)
        return initialize(node, temporaries);
    enum fate fate = flow_fate(node);
    const struct node *keeper = fate == FATE_KEPT ? taint_keeper(node) : NULL;
    if (fate == FATE_NONE || (keeper && keeper->kind == CXCursor_ParmDecl))
        return NULL;
    const char *taint = taint_of(node, temporaries);
    if (keeper && keeper->kind == CXCursor_VarDecl)
        return format("%s = %s", taint_variable(keeper), taint ? taint : "__CLB_CLEAN");
    if (!taint)
        return NULL;
    if (keeper)
        return format("*__clb_result_taint = %s", taint);
    return use(taint, flow_lanes_used(node) << (fate == FATE_KEPT ? COMPUTED_SHIFT : 0),
               site_table_use(node, fate == FATE_INDEXES ? SITE_INDEX : SITE_USE));
}

static const char *enclose_action(struct strbuf *out, struct node *node,
                                  const char *(*action_of)(struct node *, struct temporaries *))
{
    struct temporaries temporaries = {0};
    const char *action = clang_isExpression(node->kind) ? action_of(node, &temporaries) : NULL;
    return action || temporaries.count ? follow_with(out, node, &temporaries, action ? action : "") : NULL;
}

/* The variable gets a value too, or the compiler could drop the code that reads it, and the check with that.
 */
static bool rewrite_declaration(struct strbuf *out, struct node *node)
{
    if (node->kind != CXCursor_VarDecl || !node->is_tainted || tree_initializer(node) || !emit_is_evaluated())
        return false;
    emit_inside(out, node);
    strbuf_printf(out, "= (%s = __CLB_UNASSIGNED(%#xu, __CLB_OBJECT_ID(CLB_PRIVATE, %u)), 0) ",
                  taint_variable(node), (1u << flow_lanes(node->type)) - 1, site_table_object(node, -1));
    return true;
}

static const char *enclose(struct strbuf *out, struct node *node)
{
    const char *closings[5], *all = NULL;
    closings[0] = taint_enclose(out, node);
    closings[1] = enclose_action(out, node, fate_action);
    closings[2] = enclose_action(out, node, assignment_action);
    closings[3] = bitmaps_enclose(out, node);
    closings[4] = taint_calls_enclose(out, node);
    for (size_t i = 0; i < COUNT_OF(closings); i++)
        if (closings[i])
            all = format("%s%s", closings[i], all ? all : "");
    return all;
}

static void enter_function(struct strbuf *out, struct node *function)
{
    bitmaps_enter_function(out, function);
    taint_calls_enter_function(out, function);
}

const struct pass uninitialized_pass = {
    .check = PROTOCOL_CHECK_UNINITIALIZED,
    .runtime = uninitialized_runtime,
    .check_site = check_site,
    .clear_in_advance = clear_in_advance,
    .rewrite_node = rewrite_declaration,
    .prepare = prepare,
    .shadow_need = bitmaps_shadow_need,
    .enclose = enclose,
    .state = "int has_area;",
    .enter_kernel = bitmaps_enter_kernel,
    .enter_function = enter_function,
    .add_parameters = taint_calls_add_parameters,
    .add_arguments = taint_calls_add_arguments,
};
