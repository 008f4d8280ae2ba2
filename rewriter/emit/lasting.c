#include "rewriter/emit/lasting.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/pass.h"
#include "rewriter/emit/traits.h"
#include "rewriter/sites/site_table.h"

EMBED_FILE(lasting_runtime, "rewriter/runtime/lasting.cl");

/* Each read of a pointer goes through them all. Those beyond are left to the list of known objects. */
enum { MOST_INITIAL_POINTERS = 256 };

static bool has_variables, has_stores;

void lasting_prepare(const struct node *root)
{
    if (lvalue_holds_lasting_pointer(root)) {
        has_variables = true;
        has_stores |= type_space(root->type) == CLB_GLOBAL && !clang_isConstQualifiedType(root->type);
    }
    for (size_t i = 0; i < root->count; i++)
        lasting_prepare(root->children[i]);
}

bool lasting_may_hold(const struct node *place)
{
    if (!has_variables)
        return false;
    bool through_pointer;
    const struct node *root = lvalue_root(place, &through_pointer);
    if (through_pointer)
        return lvalue_pointee_space(root) != CLB_PRIVATE && lvalue_pointee_space(root) != CLB_LOCAL;
    return root->kind == CXCursor_DeclRefExpr && tree_declaration(root) &&
           lvalue_holds_lasting_pointer(tree_declaration(root));
}

bool lasting_has_stores(void)
{
    return has_stores;
}

void lasting_emit_runtime(struct strbuf *out)
{
    if (has_variables)
        strbuf_printf(out, "#define __CLB_STORES_LASTING %d\n%s", has_stores, lasting_runtime);
}

/* The variable or string that a constant address is made from, or NULL. */
static struct node *object_of(const struct node *address)
{
    address = tree_strip(address);
    if (address->kind == CXCursor_CStyleCastExpr && address->count)
        return object_of(tree_last_child(address));
    if (tree_is_binary(address, "+ -"))
        return object_of(address->children[type_is_integer(address->children[0]->type)]);
    if (!tree_is_unary(address, "&") && !lvalue_is_array(address))
        return NULL;
    bool through_pointer;
    struct node *root =
        lvalue_root(lvalue_is_array(address) ? address : address->children[0], &through_pointer);
    if (through_pointer)
        return object_of(root);
    struct node *object = root->kind == CXCursor_StringLiteral ? root : tree_declaration(root);
    return object && type_size(root->type) ? object : NULL;
}

static void emit_pointers_in(struct strbuf *out, struct node *node, unsigned *count)
{
    if (node->kind == CXCursor_InitListExpr || !lvalue_is_pointer(node)) {
        for (size_t i = 0; i < node->count; i++)
            if (sites_is_evaluated(node, node->children[i]))
                emit_pointers_in(out, node->children[i], count);
        return;
    }
    struct node *object = object_of(node);
    if (!object || ++*count > MOST_INITIAL_POINTERS)
        return;
    strbuf_printf(out, "__CLB_INITIAL((%s), %s, __CLB_OBJECT_ID(%d, %u), %u)\n", emit_unevaluated(node),
                  object->kind == CXCursor_StringLiteral ? emit_unevaluated(object) : emit_name(object),
                  type_space(object->type), site_table_object(object, -1), traits_of_variable(object));
}

void lasting_emit_initializers(struct strbuf *out, const struct node *root)
{
    if (!has_variables)
        return;
    strbuf_add(out, "\n__CLB_NO_INLINE __clb_origin __clb_initial_origin(__clb_size __clb_pointer) {\n"
                    "__clb_origin __clb_found = __clb_none(CLB_STORED);\n");
    unsigned count = 0;
    for (size_t i = 0; i < root->count; i++)
        if (lvalue_holds_lasting_pointer(root->children[i]) && tree_initializer(root->children[i]))
            emit_pointers_in(out, tree_initializer(root->children[i]), &count);
    strbuf_add(out, "return __clb_found;\n}\n");
}
