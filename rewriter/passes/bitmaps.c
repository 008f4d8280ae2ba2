#include "rewriter/passes/bitmaps.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/provenance.h"
#include "rewriter/emit/shadows.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/flow.h"
#include "rewriter/sites/site_table.h"

/* Whether an integer may become a pointer, and whether any private variable may have a bitmap. */
static bool makes_pointers, has_private_bitmaps;

static struct node *root_variable(const struct node *lvalue)
{
    bool through_pointer;
    const struct node *root = lvalue_root(lvalue, &through_pointer);
    return through_pointer || root->kind != CXCursor_DeclRefExpr ? NULL : tree_declaration(root);
}

bool bitmaps_is_register(const struct node *variable)
{
    return variable && lvalue_is_automatic(variable) && flow_lanes(variable->type) &&
           !variable->address_taken && !variable->needs_memory;
}

/* Whether a pointer is given to a built-in function or assembly that may write through it. */
static bool is_written_unseen(const struct node *pointer)
{
    const struct node *parent = pointer->parent;
    if (parent->kind == CXCursor_GCCAsmStmt || sites_is_atomic_expression(parent))
        return true;
    return parent->kind == CXCursor_CallExpr && pointer != parent->children[0] &&
           !call_graph_is_own(parent) && !sites_at(parent, 0) &&
           !clang_isConstQualifiedType(lvalue_pointee(pointer)) &&
           !is_one_of(sites_callee(parent),
                      "printf prefetch wait_group_events get_fence to_global to_local to_private");
}

static bool is_cast(const struct node *node)
{
    return tree_is_implicit_cast(node) || (node->kind == CXCursor_CStyleCastExpr && node->count);
}

static bool is_address(const struct node *node)
{
    return clang_isExpression(node->kind) && node->kind != CXCursor_InitListExpr &&
           (lvalue_is_pointer(node) || lvalue_is_array(node));
}

static bool may_point_to(const struct node *pointer, enum clb_space space)
{
    return lvalue_pointee_space(pointer) == space || lvalue_pointee_space(pointer) == CLB_GENERIC;
}

static bool loses_buffer(const struct node *pointer)
{
    return lvalue_pointee_space(pointer) == CLB_GLOBAL &&
           !clang_isConstQualifiedType(lvalue_pointee(pointer)) && provenance_has_compound_literal(pointer);
}

/* A register's taint is set by its initializer, so that must be an expression, or there must be room for one.
 */
static bool has_plain_declaration(const struct node *variable)
{
    const struct node *value = tree_initializer(variable);
    return value ? value->kind != CXCursor_InitListExpr : is_one_of(tree_text(variable->last + 1), ", ;");
}

static void survey(struct node *node)
{
    long long value;
    if (is_cast(node) && lvalue_is_pointer(node) && flow_lanes(tree_last_child(node)->type))
        makes_pointers |= !tree_constant(tree_last_child(node), &value);
    if (is_address(node) && may_point_to(node, CLB_GLOBAL))
        emit_needs.hides_writes |= is_written_unseen(node) || loses_buffer(node);
    if (node->kind == CXCursor_VarDecl && !has_plain_declaration(node))
        node->needs_memory = true;
    if (lvalue_is_vector_subscript(node) && !lvalue_has_index_within(node) && root_variable(node))
        root_variable(node)->needs_memory = true;
    if (node->parent->kind == CXCursor_GCCAsmStmt && root_variable(node))
        root_variable(node)->needs_memory = true;
    for (size_t i = 0; i < node->count; i++)
        survey(node->children[i]);
}

static bool holds_numbers(CXType type)
{
    while (type.kind == CXType_ConstantArray)
        type = clang_getCanonicalType(clang_getArrayElementType(type));
    return flow_lanes(type) || type.kind == CXType_Record;
}

static void choose_variables(struct node *node)
{
    if (node->kind == CXCursor_VarDecl && lvalue_is_automatic(node) && holds_numbers(node->type) &&
        !bitmaps_is_register(node) && type_size(node->type) &&
        node->parent->parent->kind == CXCursor_CompoundStmt) {
        const struct node *value = tree_initializer(node);
        const struct site *source = value ? sites_at(tree_strip(value), 0) : NULL;
        if (!value || (source && source->form == FORM_LVALUE && bitmaps_may_cover(source)))
            node->bitmap = format("__clb_bitmap%zu", node->name);
        has_private_bitmaps |= node->bitmap != NULL;
    }
    for (size_t i = 0; i < node->count; i++)
        choose_variables(node->children[i]);
}

void bitmaps_prepare(struct node *root, bool will_be_linked)
{
    makes_pointers = has_private_bitmaps = will_be_linked;
    for (size_t i = 0; i < root->count; i++) {
        const struct node *first = tree_declaration(root->children[i]);
        if (first && first->is_needed) {
            survey(root->children[i]);
            choose_variables(root->children[i]);
        }
    }
}

struct shadow_need bitmaps_shadow_need(struct node *kernel, struct node *object)
{
    (void)kernel;
    (void)object;
    return (struct shadow_need){.shift = 3, .cell_bytes = 1};
}

static bool has_bitmap(const struct node *variable)
{
    return variable && (variable->bitmap || type_space(variable->type) == CLB_LOCAL);
}

bool bitmaps_may_cover(const struct site *site)
{
    bool through_pointer = site->pointer != NULL;
    if (site->form == FORM_LVALUE)
        lvalue_root(site->node, &through_pointer);
    return through_pointer || (site->form == FORM_LVALUE && has_bitmap(root_variable(site->node)));
}

const char *bitmaps_cursor(struct site *site, const char *address)
{
    const char *origin = site->pointer ? provenance_of(site->pointer) : provenance_of_place(site->node);
    return origin ? format("__clb_cursor_of(%s, %s)", origin, address) : "__CLB_NO_CURSOR";
}

const char *bitmaps_cursor_of_variable(const struct node *variable)
{
    return format("__clb_cursor_at(0, (size_t)%s, __CLB_OBJECT_ID(CLB_PRIVATE, %u))", variable->bitmap,
                  site_table_object((struct node *)variable, -1));
}

static bool goes_out_of_sight(const struct node *pointer)
{
    const struct node *parent = pointer->parent;
    if (is_cast(parent))
        return makes_pointers && flow_lanes(parent->type) && parent->type.kind != CXType_Bool;
    if (parent->kind == CXCursor_CompoundStmt)
        return !tree_is_discarded(pointer);
    bool is_unknown_operator = parent->kind == CXCursor_GenericSelectionExpr ||
                               (parent->kind == CXCursor_UnexposedExpr && lvalue_is_pointer(parent));
    return is_unknown_operator || is_written_unseen(pointer) || provenance_is_stored_in_memory(pointer) ||
           (provenance_has_compound_literal(pointer) && !lvalue_is_pointer(parent));
}

static void take_as_written(struct strbuf *out, const char *origin, size_t token)
{
    strbuf_printf(out, "__clb_take_as_written(%s), ", origin);
    site_table_add_gap(token, "whether the private memory that this pointer leads to is written");
}

/* Goes by the variables that the pointer may be made from, whose origins are known before it is evaluated. */
static void take_sources_as_written(struct strbuf *out, struct node *node, bool is_place)
{
    struct node *variable = node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
    if (provenance_is_tracked(variable) && may_point_to(node, CLB_PRIVATE))
        take_as_written(out, provenance_variable(variable), node->first);
    else if (variable && variable->bitmap)
        take_as_written(out, provenance_of_place(node), node->first);
    /* What is read from memory has gone out of sight before. */
    if (lvalue_container(node) && !is_place && !lvalue_is_array(node))
        return;
    for (size_t i = 0; i < node->count; i++) {
        struct node *child = node->children[i];
        bool is_container = lvalue_container(node) == tree_strip(child);
        bool child_is_place = tree_is_unary(node, "&") ||
                              (is_container && !lvalue_is_pointer(tree_strip(child))) ||
                              (is_place && tree_strip(node) != node);
        if (child_is_place || lvalue_is_pointer(child) || lvalue_is_array(child))
            take_sources_as_written(out, child, child_is_place);
    }
}

static bool is_in_loop(const struct node *node)
{
    while (node->kind != CXCursor_FunctionDecl && !tree_is_loop(node))
        node = node->parent;
    return tree_is_loop(node);
}

const char *bitmaps_enclose(struct strbuf *out, struct node *node)
{
    /* A variable in a loop is new in each round. */
    for (size_t i = 0; node->kind == CXCursor_DeclStmt && i < node->count; i++)
        if (node->children[i]->bitmap && is_in_loop(node))
            strbuf_printf(out, "__builtin_memset(%s, 0, sizeof %s); ", node->children[i]->bitmap,
                          node->children[i]->bitmap);
    if (!is_address(node))
        return NULL;
    struct strbuf actions = {0};
    if (has_private_bitmaps && may_point_to(node, CLB_PRIVATE) && goes_out_of_sight(node))
        take_sources_as_written(&actions, node, false);
    if (may_point_to(node, CLB_LOCAL) && is_written_unseen(node))
        strbuf_add(&actions, "__clb_stop_following_local(__clb), ");
    if (!actions.length)
        return NULL;
    strbuf_printf(out, "(%s", strbuf_string(&actions));
    return ") ";
}

void bitmaps_enter_function(struct strbuf *out, struct node *node)
{
    if (node->bitmap)
        strbuf_printf(out, "clb_u32 %s[%zu] = {0};\n", node->bitmap, (type_size(node->type) + 31) / 32);
    if (has_private_bitmaps && node->kind == CXCursor_ParmDecl && lvalue_is_pointer(node) &&
        node->address_taken && may_point_to(node, CLB_PRIVATE)) {
        take_as_written(out, provenance_variable(node), node->name);
        strbuf_add(out, "(void)0;\n");
    }
    for (size_t i = 0; i < node->count; i++)
        bitmaps_enter_function(out, node->children[i]);
}

void bitmaps_enter_kernel(struct strbuf *out, struct node *kernel)
{
    strbuf_printf(out, "__clb->has_area = %d;\n", shadows_has_area(kernel));
}
