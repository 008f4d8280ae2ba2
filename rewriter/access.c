/* Finds the accesses among the lvalues, and writes their checks.
 *
 * A bad read gives zero. A bad write is turned aside into a sink, which leaves the assignment one expression:
 * its order of evaluation and its fused multiply-adds stay those of the original. */
#include "access.h"

#include "catalog.h"
#include "emit.h"
#include "origin.h"

#include <ctype.h>
#include <string.h>

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool has_index_within(const struct node *subscript)
{
    long long index;
    CXType container = shape_container(subscript)->type;
    return tree_constant(shape_index(subscript), &index) && index >= 0 &&
           index < clang_getNumElements(container);
}

static bool is_vector_subscript(const struct node *node)
{
    return node->kind == CXCursor_ArraySubscriptExpr && type_is_vector(shape_container(node)->type);
}

static bool is_arrow_swizzle(const struct node *node)
{
    return shape_is_swizzle(node) && shape_is_pointer(shape_container(node));
}

/* Components have no address, so the check goes on their vector. v[i] is given an address where it can be. */
static bool is_component(const struct node *node)
{
    if (is_vector_subscript(node))
        return has_index_within(node) || shape_is_swizzle(shape_container(node));
    return shape_is_swizzle(node) && !is_arrow_swizzle(node);
}

static struct node *enclosing_part(const struct node *node)
{
    struct node *parent = tree_with_parentheses(node)->parent;
    return shape_container(parent) == node && !shape_is_pointer(node) ? parent : NULL;
}

static bool is_surely_inside(const struct node *node)
{
    for (const struct node *container; (container = shape_container(node)); node = container) {
        if (shape_is_pointer(container))
            return false;
        if (node->kind == CXCursor_ArraySubscriptExpr && !has_index_within(node))
            return false;
    }
    return true;
}

static void narrow_to_components(const struct node *swizzle, CXType vector, struct reach *reach)
{
    const char *name = tree_text(swizzle->last);
    size_t size = type_size(clang_getElementType(vector)), slots = reach->bytes / size, low = slots, high = 0;
    if (is_one_of(name, "lo hi even odd")) {
        low = name[0] == 'h' ? slots / 2 : name[0] == 'o';
        high = name[0] == 'l' ? slots / 2 - 1 : slots - 1 - (name[0] == 'e');
    } else {
        bool numbered = tolower(name[0]) == 's';
        const char *letters = numbered ? "0123456789abcdef" : strchr("xyzw", name[0]) ? "xyzw" : "rgba";
        for (name += numbered; *name && strchr(letters, tolower(*name)); name++) {
            size_t index = strchr(letters, tolower(*name)) - letters;
            low = least(low, index);
            high = index > high ? index : high;
        }
    }
    if (low <= high) {
        reach->skip = low * size;
        reach->bytes = (high - low + 1) * size;
    }
}

/* Packed structs and typedefs can promise less than the type's own alignment. */
static size_t promised_alignment(const struct node *node, size_t alignment)
{
    for (const struct node *container; (container = shape_container(node)); node = container) {
        bool is_last = shape_is_pointer(container);
        if (!shape_is_swizzle(node))
            alignment = least(alignment, type_alignment(clang_getCursorType(node->cursor)));
        if (node->kind == CXCursor_MemberRefExpr) {
            CXCursor field = clang_getCursorReferenced(node->cursor);
            long long offset = clang_Cursor_getOffsetOfField(field) / 8;
            CXType declared = clang_getCursorType(container->cursor);
            alignment = least(alignment, offset > 0 ? (size_t)(offset & -offset) : alignment);
            alignment =
                least(alignment, type_alignment(clang_getCursorType(clang_getCursorSemanticParent(field))));
            alignment = least(
                alignment,
                type_alignment(declared.kind == CXType_Pointer ? clang_getPointeeType(declared) : declared));
        }
        if (is_last)
            break;
    }
    return alignment;
}

size_t access_alignment(size_t of_type, enum clb_space space)
{
    return space == CLB_GLOBAL || space == CLB_CONSTANT ? of_type : least(of_type, ACCESS_SCRATCH_ALIGNMENT);
}

static CXType accessed_type(const struct node *node)
{
    return is_arrow_swizzle(node) ? shape_pointee(shape_container(node)) : node->type;
}

static enum clb_space space_of(const struct node *node)
{
    bool through_pointer;
    const struct node *root = shape_root(node, &through_pointer);
    return through_pointer ? shape_pointee_space(root) : type_space(root->type);
}

static bool is_written(const struct node *lvalue)
{
    if (lvalue->parent->kind != CXCursor_GCCAsmStmt)
        return tree_changed_by(lvalue->parent) == lvalue;
    const char *constraint = tree_text(lvalue->first - 2);
    return starts_with(constraint, "\"=") || starts_with(constraint, "\"+");
}

bool access_reach(struct node *node, struct reach *reach)
{
    if (!shape_container(node) || is_component(node) || shape_is_array(node))
        return false;
    const struct node *whole = node, *part = enclosing_part(node);
    const struct node *swizzle = is_arrow_swizzle(node) ? node : part && shape_is_swizzle(part) ? part : NULL;
    for (; part && (is_component(part) || whole != node); part = enclosing_part(part))
        whole = part;
    whole = tree_with_parentheses(whole);
    CXType type = accessed_type(node);
    if (part || tree_is_unary(whole->parent, "&") || type_size(type) == 0 || is_surely_inside(node))
        return false;

    *reach = (struct reach){.writes = is_written(whole), .bytes = type_size(type), .space = space_of(node)};
    reach->alignment = access_alignment(promised_alignment(node, type_alignment(type)), reach->space);
    /* NVIDIA's events lie four bytes apart, although its sizeof says eight. */
    if (type.kind == CXType_OCLEvent)
        reach->bytes = reach->alignment = 1;
    if (swizzle)
        narrow_to_components(swizzle, type, reach);
    return true;
}

static const char *address_of(struct node *node, enum clb_space space)
{

    if (is_arrow_swizzle(node))
        return emit_to_string(node->children[0]);
    if (is_vector_subscript(node))
        return format("__CLB_COMPONENT(%s, (%s), (%s))", space_qualifier(space),
                      emit_to_string(node->children[0]), emit_to_string(node->children[1]));
    return format("&(%s)", emit_inside_to_string(node));
}

static const char *sink_for(enum clb_space space, size_t bytes)
{
    size_t *size = space == CLB_GLOBAL  ? &catalog_needs.global_sink
                   : space == CLB_LOCAL ? &catalog_needs.local_sink
                                        : &emit_frame.private_sink;
    *size = bytes > *size ? bytes : *size;
    return space == CLB_GLOBAL  ? "__clb->global_sink"
           : space == CLB_LOCAL ? "__clb->local_sink"
                                : "__CLB_PRIVATE_SINK";
}

/* The token that makes the access: when it comes from a macro, the report names the macro too. */
static size_t telling_token(const struct node *node)
{
    return tree_is_unary(node, "*") ? node->first : least(node->children[0]->last + 1, node->last);
}

/* PTX puts addresses in brackets. */
static bool names_an_address(const struct node *assembly)
{
    bool found = false;
    for (size_t at = assembly->first; at < assembly->last; at++)
        found |= tree_tokens.items[at].kind == TOKEN_STRING && strchr(tree_text(at), '[');
    return found;
}

bool access_emit(struct buffer *out, struct node *node)
{
    struct reach reach;
    if (node->kind == CXCursor_GCCAsmStmt && names_an_address(node))
        catalog_gap(node->first, "accesses in inline assembly");
    if (is_vector_subscript(node) && is_component(node) && !has_index_within(node))
        catalog_gap(node->first, "the index into these vector components");
    if (node->covered || !access_reach(node, &reach))
        return false;
    const char *origin = origin_of_place(node);
    if (!origin) {
        catalog_gap(node->first, "this access to a temporary or an array of unknown size");
        return false;
    }
    if (!node->site)
        node->site =
            catalog_site(node, telling_token(node), reach.writes ? "write" : "read", reach.alignment) + 1;

    CXType type = accessed_type(node);
    const char *form = reach.writes ? "WRITE" : type.kind == CXType_Record ? "READ_STRUCT" : "READ";
    buffer_print(out, "__CLB_%s((%s), %u, %s, %d, %zu, %zu, %zu", form, address_of(node, reach.space),
                 node->site - 1, origin, reach.space, reach.skip, reach.bytes, reach.alignment);
    if (reach.writes)
        buffer_print(out, ", %s", sink_for(reach.space, type_size(type)));
    buffer_print(out, is_arrow_swizzle(node) ? ").%s " : ") ", tree_text(node->last));
    return true;
}
