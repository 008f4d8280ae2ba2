#include "rewriter/emit/provenance.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/lasting.h"
#include "rewriter/emit/traits.h"
#include "rewriter/sites/address.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/site_table.h"

static const char null_origin[] = "__clb_none(CLB_NULL)", unnamed_origin[] = "__clb_none(CLB_UNNAMED)";

/* If so, each object whose address becomes an integer is added to the known ones. */
static bool has_pointers_from_integers;

bool provenance_is_tracked(const struct node *variable)
{
    return variable && lvalue_is_automatic(variable) && lvalue_is_pointer(variable) &&
           !variable->address_taken;
}

/* The variable that node names, if it is tracked. */
static struct node *tracked_variable(const struct node *node)
{
    node = tree_strip(node);
    struct node *variable = node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
    return provenance_is_tracked(variable) ? variable : NULL;
}

const char *provenance_variable(const struct node *variable)
{
    return format("__clb_o%zu", variable->name);
}

static bool points_to_pointers(const struct node *node)
{
    return (lvalue_is_pointer(node) || lvalue_is_array(node)) && type_holds_pointer(lvalue_pointee(node));
}

/* Whether node lets a pointer into memory other than by a store that this work-item is seen to make. */
static bool hides_pointers(const struct node *node)
{
    if (node->kind == CXCursor_VarDecl)
        return !lvalue_is_automatic(node) && type_holds_pointer(node->type);
    if (node->kind == CXCursor_UnionDecl)
        return type_holds_pointer(node->type);
    if ((node->kind != CXCursor_CStyleCastExpr && !tree_is_implicit_cast(node)) || !node->count)
        return false;
    const struct node *operand = tree_last_child(node);
    return lvalue_is_pointer(node) && lvalue_is_pointer(operand) &&
           points_to_pointers(node) != points_to_pointers(operand) &&
           !token_is(&tree_tokens.items[operand->first], "NULL");
}

static bool is_null(const struct node *node)
{
    long long value;
    node = tree_strip(node);
    if (node->kind == CXCursor_CStyleCastExpr && node->count)
        return is_null(tree_last_child(node));
    return type_is_integer(node->type) && tree_constant(node, &value) && value == 0;
}

static bool makes_pointer_from_integer(const struct node *node)
{
    if (tree_is_binary(node, "+ -"))
        return lvalue_is_pointer(node) && (is_null(node->children[0]) || address_occurs_in(node));
    return node->kind == CXCursor_CStyleCastExpr && node->count && lvalue_is_pointer(node) &&
           type_is_integer(tree_last_child(node)->type) && !is_null(node);
}

void provenance_prepare(struct node *node)
{
    bool through_pointer;
    if (tree_is_unary(node, "&")) {
        struct node *root = lvalue_root(node->children[0], &through_pointer);
        if (!through_pointer && root->kind == CXCursor_DeclRefExpr && tree_declaration(root))
            tree_declaration(root)->address_taken = true;
    }
    has_pointers_from_integers |= makes_pointer_from_integer(node);
    emit_needs.has_unknown_objects |= hides_pointers(node);
    emit_needs.has_state |= node->kind == CXCursor_VarDecl && type_space(node->type) == CLB_GLOBAL &&
                            !clang_isConstQualifiedType(node->type);
    for (size_t i = 0; i < node->count; i++)
        provenance_prepare(node->children[i]);
}

static const char *unknown_origin(const char *id)
{
    emit_needs.needs_lookup = true;
    return format("__clb_none(%s)", id);
}

static const char *temporary(void)
{
    static unsigned count;
    const char *name = format("__clb_t%u", count++);
    strbuf_printf(&emit_frame.declarations, "__clb_origin %s = %s;\n", name, null_origin);
    return name;
}

const char *provenance_address(const char *origin)
{
    if (!strchr(origin, '('))
        return format("&%s", origin);
    if (!emit_frame.spare_origin)
        emit_frame.spare_origin = temporary();
    return format("(%s = %s, &%s)", emit_frame.spare_origin, origin, emit_frame.spare_origin);
}

static const char *object_id(struct node *object)
{
    return format("__CLB_OBJECT_ID(%d, %u)", type_space(object->type), site_table_object(object, -1));
}

const char *provenance_of_place(struct node *node)
{
    bool through_pointer;
    struct node *root = lvalue_root(node, &through_pointer);
    if (through_pointer)
        return provenance_of(root);
    if (root->kind == CXCursor_StringLiteral)
        return root->origin = root->origin ? root->origin : temporary();
    struct node *variable = root->kind == CXCursor_DeclRefExpr ? tree_declaration(root) : NULL;
    if (!variable || type_size(root->type) == 0)
        return NULL;
    const char *origin = format("__CLB_VARIABLE(%s, %s, %u)", emit_name(variable), object_id(variable),
                                traits_of_variable(variable));
    return variable->bitmap ? format("__clb_with_bitmap(%s, %s)", origin, variable->bitmap) : origin;
}

static const char *origin_of_address(struct node *place)
{
    const char *origin = provenance_of_place(place);
    if (!origin)
        site_table_add_gap(place->first,
                           "accesses through this pointer to a temporary or an array of unknown size");
    return origin ? origin : unnamed_origin;
}

/* One byte can have different addresses as a local or private pointer and as a generic one. */
static const char *converted(struct node *from, const struct node *to)
{
    enum clb_space old_space = lvalue_pointee_space(from), new_space = lvalue_pointee_space(to);
    if (old_space == new_space)
        return provenance_of(from);
    return format("__CLB_CONVERT(%s, %s, %d, %s, %d)", provenance_of(from), space_qualifier(old_space),
                  old_space, space_qualifier(new_space), new_space);
}

/* For a pointer that was made from `likely` and from integers, which may have moved it to another object. */
static const char *origin_by_value(struct node *node, struct node *likely)
{
    emit_needs.needs_lookup = true;
    node->likely_origin = provenance_of(likely);
    return temporary();
}

static const char *origin_of_cast(struct node *node)
{
    struct node *operand = tree_last_child(node);
    if (lvalue_is_pointer(operand) || lvalue_is_array(operand))
        return converted(operand, node);
    bool is_exact;
    struct node *pointer = address_base(operand, &is_exact);
    if (!pointer || lvalue_pointee_space(pointer) != lvalue_pointee_space(node))
        return unknown_origin("CLB_FOREIGN");
    return is_exact ? provenance_of(pointer) : origin_by_value(node, pointer);
}

static const char *origin_of_sum(struct node *node)
{
    bool is_reversed = type_is_integer(node->children[0]->type);
    struct node *pointer = node->children[is_reversed];
    if (is_null(pointer))
        return unknown_origin("CLB_FOREIGN");
    return address_occurs_in(node->children[!is_reversed]) ? origin_by_value(node, pointer)
                                                           : provenance_of(pointer);
}

/* Whether node is p++, p += n or the like, for a pointer in a program-scope variable that can be read again.
 */
static bool moves_lasting_pointer(const struct node *node)
{
    const struct node *place = tree_changed_by(node) ? tree_strip(tree_changed_by(node)) : NULL;
    return place && !tree_is_binary(node, "=") && lvalue_is_pointer(node) && lasting_has_stores() &&
           lasting_may_hold(place) && lvalue_is_surely_inside(place);
}

static const char *origin_of_operator(struct node *node)
{
    struct node *changed = tree_changed_by(node);
    if (changed && tracked_variable(changed))
        return provenance_variable(tracked_variable(changed));
    if (tree_is_binary(node, "= ,"))
        return provenance_of(node->children[1]);
    if (moves_lasting_pointer(node)) {
        emit_needs.needs_lookup = true;
        return temporary();
    }
    if (changed)
        return unknown_origin("CLB_STORED");
    if (tree_is_unary(node, "&"))
        return origin_of_address(node->children[0]);
    if (tree_is_binary(node, "+ -"))
        return origin_of_sum(node);
    return unknown_origin("CLB_FOREIGN");
}

static const char *origin_of_call(struct node *node)
{
    if (call_graph_is_own(node))
        return temporary();
    if (node->count == 2 && is_one_of(tree_text(node->first), "to_global to_local to_private"))
        return converted(node->children[1], node);
    if (sites_at(node, 0) && sites_at(node, 0)->form == FORM_BYTES &&
        lvalue_pointee_space(node) == lvalue_pointee_space(node->children[1]))
        return provenance_of(node->children[1]);
    return unknown_origin("CLB_FOREIGN");
}

static bool is_load(const struct node *node)
{
    return node->kind == CXCursor_DeclRefExpr ? !tracked_variable(node) : lvalue_container(node) != NULL;
}

static const char *find_origin(struct node *node)
{
    if (is_null(node))
        return null_origin;
    if (node->kind == CXCursor_DeclRefExpr && tracked_variable(node))
        return provenance_variable(tracked_variable(node));
    if (is_load(node)) {
        emit_needs.needs_lookup = true;
        return temporary();
    }
    if (node->count == 1 && (node->kind == CXCursor_ParenExpr || node->kind == CXCursor_InitListExpr))
        return provenance_of(node->children[0]);
    if (tree_is_implicit_cast(node) || (node->kind == CXCursor_CStyleCastExpr && node->count))
        return origin_of_cast(node);
    if (node->kind == CXCursor_ConditionalOperator)
        return temporary();
    return node->kind == CXCursor_CallExpr ? origin_of_call(node) : origin_of_operator(node);
}

const char *provenance_of(struct node *node)
{
    if (!node->origin)
        node->origin = lvalue_is_array(node) ? origin_of_address(node) : find_origin(node);
    return node->origin;
}

bool provenance_has_compound_literal(const struct node *node)
{
    bool found = node->kind == CXCursor_CompoundLiteralExpr && !type_is_vector(node->type);
    for (size_t i = 0; !found && i < node->count; i++)
        found = provenance_has_compound_literal(node->children[i]);
    return found;
}

/* The origin of the memory that a pointer is stored in, if that may be a program-scope variable. */
static const char *lasting_holder(struct node *place)
{
    return lasting_may_hold(place) ? provenance_of_place(place) : NULL;
}

static bool emit_lasting_store(struct strbuf *out, struct node *node)
{
    struct node *place = tree_changed_by(node);
    const char *holder =
        place && lvalue_is_pointer(node) && lasting_has_stores() ? lasting_holder(place) : NULL;
    if (holder && moves_lasting_pointer(node)) {
        const char *origin = provenance_of(node), *value = format("(size_t)(%s)", emit_unevaluated(place));
        strbuf_printf(out,
                      "({ %s = __CLB_RECALL(%s, %s, %d); __auto_type __clb_v = (%s); __clb_keep(%s, %s, %s); "
                      "__clb_v; }) ",
                      origin, holder, value, lvalue_pointee_space(node), emit_inside_to_string(node), holder,
                      value, origin);
        return true;
    }
    if (!holder || !tree_is_binary(node, "=") || provenance_has_compound_literal(node))
        return false;
    const char *origin = provenance_of(node->children[1]);
    strbuf_printf(out, "({ __auto_type __clb_v = (%s); __clb_keep(%s, (size_t)__clb_v, %s); __clb_v; }) ",
                  emit_inside_to_string(node), holder, origin);
    return true;
}

bool provenance_emit(struct strbuf *out, struct node *node)
{
    if (emit_lasting_store(out, node))
        return true;
    if (node->kind == CXCursor_VarDecl && provenance_is_tracked(node) && !node->origin) {
        node->origin = provenance_variable(node);
        strbuf_printf(&emit_frame.declarations, "__clb_origin %s = %s;\n", node->origin, null_origin);
    } else if (tree_is_binary(node, "=") && tracked_variable(node->children[0])) {
        /* The origin changes last, as the right side may still look through the old pointer. */
        const struct node *variable = tracked_variable(node->children[0]);
        const char *origin = provenance_of(node->children[1]);
        strbuf_printf(out, "(%s, %s = %s, %s) ", emit_inside_to_string(node), provenance_variable(variable),
                      origin, emit_name(variable));
        return true;
    } else if (tree_changed_by(node) && !tree_is_binary(node, "=") && lvalue_is_pointer(node) &&
               !tracked_variable(node->children[0])) {
        /* A pointer that moves while it is in memory may leave its object unseen. */
        strbuf_printf(out, "(__clb_remember(__clb, 1, __clb_none(CLB_STORED)), %s) ",
                      emit_inside_to_string(node));
        return true;
    } else if (node->kind == CXCursor_ConditionalOperator && node->origin && !is_null(node)) {
        /* For a branch that is a null constant, which would cease to be one if it were wrapped. */
        strbuf_printf(out, "(%s = %s, %s) ", node->origin, null_origin, emit_inside_to_string(node));
        return true;
    } else if (node->likely_origin) {
        strbuf_printf(out, "__CLB_BY_VALUE((%s), %s, %s) ", emit_inside_to_string(node), node->likely_origin,
                      node->origin);
        return true;
    } else if (node->kind == CXCursor_StringLiteral && node->origin) {
        strbuf_printf(out, "__CLB_STRING(%s, %s, %s) ", emit_inside_to_string(node), node->origin,
                      object_id(node));
        return true;
    }
    return false;
}

bool provenance_is_stored_in_memory(const struct node *node)
{
    const struct node *parent = node->parent;
    if (tree_is_binary(parent, "="))
        return node == parent->children[1] && !tracked_variable(parent->children[0]);
    if (parent->kind == CXCursor_VarDecl)
        return !provenance_is_tracked(parent);
    bool is_designated = parent->kind == CXCursor_UnexposedExpr &&
                         parent->parent->kind == CXCursor_InitListExpr &&
                         token_is(&tree_tokens.items[node->first - 1], "=");
    return is_designated || parent->kind == CXCursor_InitListExpr;
}

/* The variable that must get the origin of node's value, or NULL. */
static const char *receiver(const struct node *node)
{
    const struct node *parent = node->parent;
    if (parent->kind == CXCursor_InitListExpr && lvalue_is_pointer(parent))
        parent = parent->parent;
    if (parent->kind == CXCursor_VarDecl && provenance_is_tracked(parent))
        return provenance_variable(parent);
    if (parent->kind == CXCursor_ReturnStmt)
        return "*__clb_result";
    return parent->kind == CXCursor_ConditionalOperator && node != parent->children[0] ? parent->origin
                                                                                       : NULL;
}

const char *provenance_begin_handover(struct strbuf *out, struct node *node)
{
    if (!clang_isExpression(node->kind) || node->kind == CXCursor_InitListExpr || !lvalue_is_pointer(node))
        return NULL;
    if (node->origin && is_load(node)) {
        const char *holder = lasting_holder(node);
        strbuf_printf(out, "({ __auto_type __clb_v = (");
        return format("); %s = %s(%s, (size_t)__clb_v, %d); __clb_v; }) ", node->origin,
                      holder ? "__CLB_RECALL" : "__clb_resolve", holder ? holder : "__clb",
                      lvalue_pointee_space(node));
    }
    if (has_pointers_from_integers && address_is_taken_as_integer(node) && !is_null(node) &&
        !provenance_has_compound_literal(node)) {
        const char *origin = provenance_of(node);
        strbuf_printf(out, "({ __auto_type __clb_v = (");
        return format("); __clb_remember(__clb, (size_t)__clb_v, %s); __clb_v; }) ", origin);
    }
    const char *to = receiver(node);
    if ((!to && !provenance_is_stored_in_memory(node)) || is_null(node))
        return NULL;
    /* A compound literal would not outlive a statement expression. */
    bool in_advance = provenance_has_compound_literal(node);
    if (in_advance)
        site_table_add_gap(node->first,
                           "accesses through this pointer, which is made with a compound literal");
    const char *origin = in_advance ? unnamed_origin : provenance_of(node);
    const char *action =
        to ? format("%s = %s", to, origin)
           : format("__clb_remember(__clb, %s, %s)", in_advance ? "0" : "(size_t)__clb_v", origin);
    strbuf_printf(out, in_advance ? "(%s, " : "({ __auto_type __clb_v = (", action);
    return in_advance ? ") " : format("); %s; __clb_v; }) ", action);
}
