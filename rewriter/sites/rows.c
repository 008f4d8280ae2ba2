#include "rewriter/sites/rows.h"

#include "rewriter/support.h"

static enum CXVisitorResult note_field(CXCursor field, CXClientData last)
{
    *(CXCursor *)last = field;
    return CXVisit_Continue;
}

/* Before C had flexible arrays, one of a single element at the end of a struct stood for them. */
static bool is_open_ended(const struct node *array)
{
    if (array->kind != CXCursor_MemberRefExpr || clang_getNumElements(array->type) != 1)
        return false;
    CXCursor field = clang_getCursorReferenced(array->cursor), last = field;
    CXCursor record = clang_getCursorSemanticParent(field);
    if (clang_getCursorKind(record) != CXCursor_UnionDecl)
        clang_Type_visitFields(clang_getCursorType(record), note_field, &last);
    return clang_equalCursors(field, last);
}

/* Reads a[i] or *(a + i). Otherwise the array is the container, if any, and there is no index. */
static struct row step_outwards(const struct node *place)
{
    struct node *container = lvalue_container(place);
    if (container && place->kind == CXCursor_ArraySubscriptExpr)
        return (struct row){container, lvalue_index(place)};
    if (!container || !tree_is_binary(container, "+") || !lvalue_is_pointer(container))
        return (struct row){container};
    bool is_reversed = type_is_integer(container->children[0]->type);
    return (struct row){tree_strip(container->children[is_reversed]), container->children[!is_reversed]};
}

/* The lvalue that is accessed. For a built-in function it is the x of an argument &x. */
static const struct node *place_of(const struct site *site)
{
    if (!site->pointer)
        return site->form == FORM_LVALUE ? site->node : NULL;
    /* The other functions can be given the end of a row along with an offset or a count. */
    bool takes_one = site->form == FORM_ATOMIC || site->form == FORM_SECOND_RESULT;
    long long offset = 1;
    if (site->form == FORM_VECTOR_MOVE)
        takes_one = tree_constant(site->node->children[site->argument], &offset) && offset == 0;
    return takes_one && tree_is_unary(site->pointer, "&") ? tree_strip(site->pointer->children[0]) : NULL;
}

struct row *rows_of(const struct site *site, size_t *count)
{
    struct row *rows = NULL;
    *count = 0;
    for (const struct node *place = place_of(site); place;) {
        struct row row = step_outwards(place);
        if (!row.array || lvalue_is_pointer(row.array))
            break;
        place = row.array;
        long long elements = clang_getNumElements(row.array->type), index;
        if (!row.index || !lvalue_container(row.array) || elements <= 0 || is_open_ended(row.array) ||
            (tree_constant(row.index, &index) && index >= 0 && index < elements))
            continue;
        row.count = elements;
        APPEND(rows, *count, row);
    }
    return rows;
}
