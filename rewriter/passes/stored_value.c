#include "rewriter/passes/stored_value.h"

#include "rewriter/support.h"

enum { MOST_STRUCT_BYTES = 512 };

/* Which bytes of a struct hold values. */
struct marking {
    bool *is_used; /* from the start of the part that is being looked at */
    bool is_known;
};

/* A vector of three has the size of four. */
static size_t used_bytes(CXType type)
{
    return type_is_vector(type) && clang_getNumElements(type) == 3 ? type_size(type) / 4 * 3
                                                                   : type_size(type);
}

static bool mark(bool *is_used, CXType type);

static enum CXVisitorResult mark_field(CXCursor field, CXClientData data)
{
    struct marking *marking = data;
    long long bits = clang_Cursor_getOffsetOfField(field);
    marking->is_known = bits >= 0 && mark(marking->is_used + bits / 8, clang_getCursorType(field));
    return marking->is_known ? CXVisit_Continue : CXVisit_Break;
}

/* False if there is a union, since nothing says which of its bytes count. */
static bool mark(bool *is_used, CXType type)
{
    type = clang_getCanonicalType(type);
    struct marking marking = {is_used, clang_getTypeDeclaration(type).kind != CXCursor_UnionDecl};
    if (type.kind == CXType_ConstantArray) {
        CXType element = clang_getArrayElementType(type);
        for (long long i = 0; marking.is_known && i < clang_getArraySize(type); i++)
            marking.is_known = mark(is_used + i * type_size(element), element);
    } else if (type.kind != CXType_Record) {
        memset(is_used, true, used_bytes(type));
    } else if (marking.is_known) {
        clang_Type_visitFields(type, mark_field, &marking);
    }
    return marking.is_known;
}

static const char *deed_of_struct(const char *value, CXType type)
{
    bool is_used[MOST_STRUCT_BYTES + 1] = {false};
    if (type_size(type) > MOST_STRUCT_BYTES || !mark(is_used, type))
        return NULL;
    const char *digest = "0";
    for (size_t start = 0, end = 0; end <= type_size(type); end++) {
        if (!is_used[end] && start < end)
            digest =
                format("__clb_digest(%s, (__private const uchar *)&%s, %zu, %zu)", digest, value, start, end);
        start = is_used[end] ? start : end + 1;
    }
    return format("__CLB_STORE_WITH(%s)", digest);
}

const char *stored_value_deed(const char *value, CXType type)
{
    if (type.kind == CXType_Record)
        return deed_of_struct(value, type);
    size_t bytes = used_bytes(type);
    size_t word = bytes % 4 == 0 ? 4 : bytes % 2 == 0 ? 2 : 1;
    return bytes ? format("__CLB_STORE_OF(%s, %s, %zu)", value,
                          word == 1   ? "uchar"
                          : word == 2 ? "ushort"
                                      : "uint",
                          bytes / word)
                 : NULL;
}

struct site *stored_value_site(const struct node *node)
{
    if (!tree_is_binary(node->parent, "=") || node != node->parent->children[1])
        return NULL;
    const struct node *place = tree_strip(node->parent->children[0]);
    while (lvalue_is_component(place))
        place = lvalue_container(place);
    struct site *site = sites_at(place, 0);
    bool is_shared = site && site->form == FORM_LVALUE && site->space != CLB_PRIVATE;
    return is_shared && stored_value_deed("", node->parent->type) ? site : NULL;
}

bool stored_value_is_known(const struct site *site)
{
    const struct node *used = site->node;
    while (lvalue_enclosing_part(used))
        used = lvalue_enclosing_part(used);
    const struct node *user = tree_with_parentheses(used)->parent;
    return user->count == 2 && stored_value_site(user->children[1]) == site;
}
