#include "rewriter/emit/twin.h"

#include "rewriter/emit/access.h"
#include "rewriter/emit/builtin.h"
#include "rewriter/emit/emit.h"
#include "rewriter/emit/function.h"
#include "rewriter/emit/joins.h"
#include "rewriter/emit/lasting.h"
#include "rewriter/emit/pass.h"
#include "rewriter/emit/provenance.h"
#include "rewriter/emit/shadows.h"
#include "rewriter/emit/traits.h"
#include "rewriter/reply.h"
#include "rewriter/sites/aliases.h"
#include "rewriter/sites/builtin_names.h"
#include "rewriter/sites/weight.h"

EMBED_FILE(device_abi, "common/device_abi.h");
EMBED_FILE(core_runtime, "rewriter/runtime/core.cl");
EMBED_FILE(provenance_runtime, "rewriter/runtime/provenance.cl");
EMBED_FILE(access_runtime, "rewriter/runtime/access.cl");
EMBED_FILE(images_runtime, "rewriter/runtime/images.cl");

static bool has_images;

static bool takes_image(const struct node *function)
{
    bool found = false;
    for (size_t i = 0; i < function->count; i++)
        found |= type_is_image(function->children[i]->type);
    return found;
}

/* vloada_half and its kin amount to a cast, and a pointer to void needs none. */
static bool casts_pointers(const struct node *node)
{
    const struct site *site = sites_at(node, 0);
    bool found = (node->kind == CXCursor_CStyleCastExpr && lvalue_is_pointer(node)) ||
                 (site && site->form == FORM_VECTOR_MOVE && site->alignment > type_alignment(site->type)) ||
                 (lvalue_is_pointer(node) && lvalue_pointee(node).kind == CXType_Void &&
                  lvalue_pointee_space(node) == CLB_LOCAL);
    for (size_t i = 0; !found && i < node->count; i++)
        found = casts_pointers(node->children[i]);
    return found;
}

static bool emit_aligned_array(struct strbuf *out, struct node *node)
{
    if (!emit_aligns_arrays || node->kind != CXCursor_VarDecl ||
        (!lvalue_is_array(node) && type_space(node->type) != CLB_LOCAL) ||
        type_alignment(node->type) >= SCRATCH_ALIGNMENT ||
        (!lvalue_is_automatic(node) && type_space(node->type) != CLB_LOCAL))
        return false;
    size_t end = tree_initializer(node) ? tree_initializer(node)->first - 1 : node->last + 1;
    if (end != node->last + 1 && !token_is(&tree_tokens.items[end], "="))
        return false;
    emit_span(out, node, node->first, end);
    strbuf_printf(out, "__attribute__((aligned(%d))) ", SCRATCH_ALIGNMENT);
    emit_span(out, node, end, node->last + 1);
    return true;
}

static void emit_value(struct strbuf *out, struct node *node)
{
    if (node->kind == CXCursor_CallExpr && node->renamed) {
        strbuf_printf(out, "%s ", node->renamed);
        return;
    }
    if (pass_rewrite_node(out, node) || function_emit_call(out, node) || emit_aligned_array(out, node))
        return;
    if (emit_is_evaluated() && (joins_emit(out, node) || access_emit(out, node) || builtin_emit(out, node) ||
                                provenance_emit(out, node)))
        return;
    const struct node *declaration = node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
    if (declaration && declaration->renamed)
        strbuf_printf(out, "%s ", declaration->renamed);
    else
        emit_inside(out, node);
}

static void visit(struct strbuf *out, struct node *node)
{
    if (node->kind == CXCursor_BlockExpr)
        refuse("it uses blocks, whose captured pointers cannot be followed");
    if (node->kind == CXCursor_FunctionDecl) {
        function_emit_prototype(out, node);
        return;
    }
    if (node->follows_join && emit_is_evaluated())
        strbuf_add(out, "__CLB_JOIN ");
    const char *copy = emit_is_evaluated() ? node->copied_to : NULL;
    if (copy)
        strbuf_printf(out, "(%s = (", copy);
    const char *outer_closing = emit_is_evaluated() ? pass_enclose(out, node) : NULL;
    const char *closing = emit_is_evaluated() ? provenance_begin_handover(out, node) : NULL;
    emit_value(out, node);
    if (closing)
        strbuf_add(out, closing);
    if (outer_closing)
        strbuf_add(out, outer_closing);
    if (copy)
        strbuf_add(out, ")) ");
}

static bool uses_may_alias(struct tokens tokens)
{
    const struct word *plain = lexer_word("may_alias"), *reserved = lexer_word("__may_alias__");
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].word == plain || tokens.items[i].word == reserved)
            return true;
    return false;
}

/* Gives the first token of the program proper. */
static size_t emit_head(struct strbuf *out, int address_bits)
{
    /* The macros of -D are undefined first, since -Dsize=4 would reach into the runtime. */
    size_t start = 0;
    while (start < tree_tokens.count && strcmp(tree_tokens.items[start].place->file, "<options>") == 0 &&
           tree_tokens.items[start].kind == TOKEN_DIRECTIVE)
        start++;
    for (size_t i = 0; i < start; i++) {
        /* PoCL's header has by now defined the names of built-in functions as macros of its own. */
        bool is_builtin = builtin_names_has(strrchr(tree_text(i), ' ') + 1);
        strbuf_printf(out, is_builtin ? "#ifndef POCL_DEVICE_ADDRESS_BITS\n%s\n#endif\n" : "%s\n",
                      tree_text(i));
    }
    strbuf_printf(out, "#define __CLB_ALIASING %s\n", emit_may_alias ? "__attribute__((may_alias))" : "");
    strbuf_printf(out, "typedef unsigned %s __clb_size;\n", address_bits == 32 ? "int" : "long");
    pass_emit_state(out);
    shadows_emit_positions(out);
    strbuf_printf(out, "%s%s%s%s", device_abi, core_runtime, provenance_runtime, access_runtime);
    strbuf_add(out, has_images ? images_runtime : "");
    lasting_emit_runtime(out);
    pass_emit_runtimes(out);
    return start;
}

void twin_write(const struct request *request, struct node *root)
{
    emit_aligns_arrays = request->will_be_linked;
    for (size_t i = 0; i < root->count; i++) {
        const struct node *function = tree_declaration(root->children[i]);
        if (!function || function->is_needed) {
            provenance_prepare(root->children[i]);
            emit_aligns_arrays = emit_aligns_arrays || casts_pointers(root->children[i]);
            has_images |= takes_image(root->children[i]);
        }
    }
    emit_may_alias = uses_may_alias(tree_tokens);
    lasting_prepare(root);
    traits_prepare(root);
    aliases_find(root, request->will_be_linked);
    weight_choose_inlining(pass_any_keeps_shadows());
    pass_prepare(root, request->will_be_linked);
    shadows_prepare(root);
    joins_prepare(root, request->will_be_linked || shadows_any_area());
    struct strbuf code = {0};
    emit_node = visit;
    function_emit_program(&code, root, emit_head(&code, request->address_bits));
    lasting_emit_initializers(&code, root);
    emit_needs.code = strbuf_string(&code);
    protocol_add(&reply, PROTOCOL_TYPE_twin, &emit_needs);
}
