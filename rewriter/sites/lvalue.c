#include "rewriter/sites/lvalue.h"

#include "rewriter/support.h"

#include <stdlib.h>

static bool type_is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

bool type_is_integer(CXType type)
{
    return (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
}

bool type_is_vector(CXType type)
{
    return type.kind == CXType_ExtVector || type.kind == CXType_Vector;
}

bool type_is_image(CXType type)
{
    return type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW;
}

static enum CXVisitorResult look_for_pointer(CXCursor field, CXClientData found)
{
    *(bool *)found = type_holds_pointer(clang_getCursorType(field));
    return *(bool *)found ? CXVisit_Break : CXVisit_Continue;
}

bool type_holds_pointer(CXType type)
{
    type = clang_getCanonicalType(type);
    if (type_is_array(type))
        return type_holds_pointer(clang_getArrayElementType(type));
    bool found = type.kind == CXType_Pointer;
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, look_for_pointer, &found);
    return found;
}

static enum CXVisitorResult look_for_const(CXCursor field, CXClientData assignable)
{
    *(bool *)assignable = type_is_assignable(clang_getCursorType(field));
    return *(bool *)assignable ? CXVisit_Continue : CXVisit_Break;
}

bool type_is_assignable(CXType type)
{
    type = clang_getCanonicalType(type);
    bool assignable = !clang_isConstQualifiedType(type);
    if (assignable && type_is_array(type))
        return type_is_assignable(clang_getArrayElementType(type));
    if (assignable && type.kind == CXType_Record)
        clang_Type_visitFields(type, look_for_const, &assignable);
    return assignable;
}

const char *type_spelling(CXType type)
{
    const char *name = clang_getCString(clang_getTypeSpelling(type));
    bool is_usable = !strstr(name, "typeof") && !strstr(name, "(unnamed") && !strstr(name, "(anonymous") &&
                     !strstr(name, "__attribute__") && !strcasestr(name, "clb_");
    return is_usable ? name : NULL;
}

size_t type_size(CXType type)
{
    long long size = type.kind == CXType_Void ? 0 : clang_Type_getSizeOf(type);
    return size > 0 ? (size_t)size : 0;
}

size_t type_lane_size(CXType type)
{
    return type_size(type_is_vector(type) ? clang_getElementType(type) : type);
}

size_t type_alignment(CXType type)
{
    long long alignment = clang_Type_getAlignOf(type);
    return alignment > 0 ? (size_t)alignment : 1;
}

enum clb_space type_space(CXType type)
{
    unsigned space = type.kind == CXType_Invalid ? 0 : clang_getAddressSpace(type);
    return space >= CLB_GLOBAL && space <= CLB_GENERIC ? (enum clb_space)space : CLB_PRIVATE;
}

const char *space_qualifier(enum clb_space space)
{
    static const char *const qualifiers[] = {"", "__global", "__local", "__constant", "__private", ""};
    return qualifiers[space];
}

bool lvalue_is_array(const struct node *node)
{
    if (!type_is_array(node->type) || node->kind == CXCursor_ParmDecl)
        return false;
    if (node->kind == CXCursor_DeclRefExpr)
        return !tree_declaration(node) || lvalue_is_array(tree_declaration(node));
    if (node->kind == CXCursor_ParenExpr)
        return lvalue_is_array(node->children[0]);
    return node->kind == CXCursor_VarDecl || node->kind == CXCursor_StringLiteral ||
           node->kind == CXCursor_CompoundLiteralExpr || node->kind == CXCursor_InitListExpr ||
           node->kind == CXCursor_ArraySubscriptExpr || node->kind == CXCursor_MemberRefExpr ||
           tree_is_unary(node, "*");
}

bool lvalue_is_pointer(const struct node *node)
{
    return node->type.kind == CXType_Pointer || (type_is_array(node->type) && !lvalue_is_array(node));
}

CXType lvalue_pointee(const struct node *node)
{
    return type_is_array(node->type) ? clang_getArrayElementType(node->type)
                                     : clang_getPointeeType(node->type);
}

/* A canonical array type has taken over the qualifiers of its elements. */
enum clb_space lvalue_pointee_space(const struct node *node)
{
    return type_space(type_is_array(node->type) ? node->type : lvalue_pointee(node));
}

bool lvalue_is_swizzle(const struct node *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->count == 1 &&
           node->children[0]->first == node->first && node->children[0]->last + 2 == node->last &&
           is_one_of(tree_text(node->last - 1), ". ->");
}

struct node *lvalue_index(const struct node *subscript)
{
    return subscript->children[type_is_integer(subscript->children[0]->type) ? 0 : 1];
}

struct node *lvalue_container(const struct node *node)
{
    struct node *container;
    if (node->kind == CXCursor_ArraySubscriptExpr && node->count == 2)
        container = node->children[lvalue_index(node) == node->children[0]];
    else if ((node->kind == CXCursor_MemberRefExpr && node->count) || lvalue_is_swizzle(node) ||
             tree_is_unary(node, "*"))
        container = node->children[0];
    else
        return NULL;
    return tree_strip(container);
}

struct node *lvalue_root(const struct node *node, bool *through_pointer)
{
    struct node *root = tree_strip(node);
    *through_pointer = false;
    for (struct node *container; !*through_pointer && (container = lvalue_container(root));) {
        root = container;
        *through_pointer = lvalue_is_pointer(root);
    }
    return root;
}

bool lvalue_is_automatic(const struct node *variable)
{
    enum CX_StorageClass storage = clang_Cursor_getStorageClass(variable->cursor);
    return variable->kind == CXCursor_ParmDecl ||
           (variable->kind == CXCursor_VarDecl && variable->parent->kind != CXCursor_TranslationUnit &&
            type_space(variable->type) == CLB_PRIVATE && storage != CX_SC_Static && storage != CX_SC_Extern);
}

bool lvalue_holds_lasting_pointer(const struct node *variable)
{
    return variable->kind == CXCursor_VarDecl && !lvalue_is_automatic(variable) &&
           type_space(variable->type) != CLB_LOCAL && type_holds_pointer(variable->type);
}

/* libclang gives an attribute's argument only as text. One that is no plain number is taken to be enough. */
static size_t attribute_alignment(const struct node *variable)
{
    if (!clang_Cursor_hasAttrs(variable->cursor))
        return 1;
    const char *text = clang_getCString(clang_getCursorPrettyPrinted(variable->cursor, NULL));
    size_t most = 1;
    for (const char *at = text; (at = strstr(at, "((aligned")); at++) {
        char *end;
        size_t value = strtoul(at + strlen("((aligned("), &end, 0);
        value = value && end[strspn(end, "UL")] == ')' ? value : SIZE_MAX;
        most = value > most ? value : most;
    }
    return strstr(text, "_Alignas") ? SIZE_MAX : most;
}

size_t lvalue_declared_alignment(const struct node *declaration)
{
    CXType written = clang_getCursorType(declaration->cursor), plain = declaration->type;
    size_t most = 1;
    if (declaration->kind == CXCursor_ParmDecl) {
        while (written.kind == CXType_Typedef)
            written = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(written));
        written = type_is_array(written) ? clang_getArrayElementType(written) : clang_getPointeeType(written);
        plain = lvalue_pointee(declaration);
    } else {
        most = attribute_alignment(declaration);
    }
    most = type_alignment(written) > most ? type_alignment(written) : most;
    return type_alignment(plain) > most ? type_alignment(plain) : most;
}

bool lvalue_has_index_within(const struct node *subscript)
{
    long long index;
    CXType container = lvalue_container(subscript)->type;
    return tree_constant(lvalue_index(subscript), &index) && index >= 0 &&
           index < clang_getNumElements(container);
}

bool lvalue_is_vector_subscript(const struct node *node)
{
    return node->kind == CXCursor_ArraySubscriptExpr && type_is_vector(lvalue_container(node)->type);
}

bool lvalue_is_arrow_swizzle(const struct node *node)
{
    return lvalue_is_swizzle(node) && lvalue_is_pointer(lvalue_container(node));
}

/* Components have no address, so the check goes on their vector. v[i] is given an address where it can be. */
bool lvalue_is_component(const struct node *node)
{
    if (lvalue_is_vector_subscript(node))
        return lvalue_has_index_within(node) || lvalue_is_swizzle(lvalue_container(node));
    return lvalue_is_swizzle(node) && !lvalue_is_arrow_swizzle(node);
}

struct node *lvalue_enclosing_part(const struct node *node)
{
    struct node *parent = tree_with_parentheses(node)->parent;
    return lvalue_container(parent) == node && !lvalue_is_pointer(node) ? parent : NULL;
}

bool lvalue_is_surely_inside(const struct node *node)
{
    for (const struct node *container; (container = lvalue_container(node)); node = container) {
        if (lvalue_is_pointer(container))
            return false;
        if (node->kind == CXCursor_ArraySubscriptExpr && !lvalue_has_index_within(node))
            return false;
    }
    return true;
}
