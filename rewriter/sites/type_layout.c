#include "rewriter/sites/type_layout.h"

#include "rewriter/sites/lvalue.h"
#include "rewriter/support.h"

enum { LONGEST_LIST = 400 };

struct extent {
    size_t size, alignment;
};

/* The fields of one struct or union, as they are added up. */
struct record {
    enum host_layout layout;
    bool is_union;
    struct extent extent;
};

static struct extent extent_of(CXType type, enum host_layout layout);

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    struct record *record = data;
    struct extent part = extent_of(clang_getCursorType(field), record->layout), *whole = &record->extent;
    size_t end = (record->is_union ? 0 : round_up(whole->size, part.alignment)) + part.size;
    whole->size = end > whole->size ? end : whole->size;
    whole->alignment = part.alignment > whole->alignment ? part.alignment : whole->alignment;
    return CXVisit_Continue;
}

static struct extent extent_of(CXType type, enum host_layout layout)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Record) {
        bool is_union = clang_getCursorKind(clang_getTypeDeclaration(type)) == CXCursor_UnionDecl;
        struct record record = {layout, is_union, {0, 1}};
        clang_Type_visitFields(type, add_field, &record);
        return (struct extent){round_up(record.extent.size, record.extent.alignment),
                               record.extent.alignment};
    }
    if (type.kind == CXType_ConstantArray || type_is_vector(type)) {
        struct extent element = extent_of(clang_getElementType(type), layout);
        size_t count = clang_getNumElements(type);
        if (!type_is_vector(type) || layout != HOST_NARROW)
            return (struct extent){count * element.size, element.alignment};
        size_t size = (count == 3 ? 4 : count) * element.size;
        return (struct extent){size, size};
    }
    size_t size = layout == HOST_NARROW && type_size(type) == 8 ? 4 : type_size(type);
    return (struct extent){size, layout == HOST_PACKED || !size ? 1 : size};
}

struct protocol_host_sizes type_layout_host_sizes(CXType type)
{
    struct protocol_host_sizes sizes = {{0}};
    for (enum host_layout layout = 0; type_size(type) && layout < HOST_LAYOUT_COUNT; layout++) {
        size_t size = extent_of(type, layout).size;
        sizes.of[layout] = size < type_size(type) ? (int64_t)size : 0;
    }
    return sizes;
}

static enum CXVisitorResult list_field(CXCursor field, CXClientData data)
{
    struct strbuf *list = data;
    if (list->length > LONGEST_LIST) {
        strbuf_add(list, ", ...");
        return CXVisit_Break;
    }
    const char *name = clang_getCString(clang_getCursorSpelling(field));
    bool is_named = *name && !strchr(name, ' ');
    strbuf_printf(list, "%s%s at %lld (%zu)", list->length ? ", " : "", is_named ? name : "unnamed",
                  clang_Cursor_getOffsetOfField(field) / 8, type_size(clang_getCursorType(field)));
    return CXVisit_Continue;
}

const char *type_layout_fields(CXType type)
{
    struct strbuf list = {0};
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Record && type_size(type))
        clang_Type_visitFields(type, list_field, &list);
    return strbuf_string(&list);
}
