/* The walk over the tree. */
#include "emit.h"

#include "access.h"
#include "builtin.h"
#include "function.h"
#include "loop.h"
#include "origin.h"
#include "shape.h"

#include <string.h>

struct frame_needs emit_frame;
bool emit_aligns_arrays;
static int unevaluated_depth;

void emit_tokens(struct buffer *out, size_t first, size_t end)
{
    for (size_t at = first; at < end; at++) {
        const struct token *token = &tree_tokens.items[at];
        const char *text = token->word->text;
        bool is_directive = token->kind == TOKEN_DIRECTIVE;
        if (is_directive)
            buffer_add(out, "\n", 1);
        buffer_add(out, text, strlen(text));
        buffer_add(out, is_directive || (token->kind == TOKEN_MARK && strchr(";{}", *text)) ? "\n" : " ", 1);
    }
}

static bool is_run_time_part(const struct node *parent, const struct node *child)
{
    switch (parent->kind) {
    case CXCursor_UnaryExpr: /* sizeof, alignof and vec_step */
    case CXCursor_ParmDecl:
    case CXCursor_TypedefDecl:
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl:
    case CXCursor_StaticAssert:
        return false;
    case CXCursor_VarDecl:
        return child == tree_initializer(parent) && origin_is_automatic(parent);
    case CXCursor_CaseStmt:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CompoundLiteralExpr:
        return child == tree_last_child(parent);
    default:
        return true;
    }
}

void emit_span(struct buffer *out, struct node *node, size_t first, size_t end)
{
    size_t at = first;
    for (size_t i = 0; i < node->count; i++) {
        struct node *child = node->children[i];
        size_t start = loop_start(child);
        /* In "int a, b" each declaration reaches back over the type, and so over the one before. */
        if (child->kind == CXCursor_VarDecl && start < at && child->last >= at)
            start = child->first = at;
        if (start < at || child->last >= end || child->last < start)
            continue;
        emit_tokens(out, at, start);
        bool unevaluated = !is_run_time_part(node, child);
        unevaluated_depth += unevaluated;
        emit(out, child);
        unevaluated_depth -= unevaluated;
        at = child->last + 1;
    }
    emit_tokens(out, at, end);
}

void emit_inside(struct buffer *out, struct node *node)
{
    emit_span(out, node, node->first, node->last + 1);
}

static bool emit_aligned_array(struct buffer *out, struct node *node)
{
    if (!emit_aligns_arrays || node->kind != CXCursor_VarDecl || !shape_is_array(node) ||
        type_alignment(node->type) >= ACCESS_SCRATCH_ALIGNMENT ||
        (!origin_is_automatic(node) && type_space(node->type) != CLB_LOCAL))
        return false;
    size_t end = tree_initializer(node) ? tree_initializer(node)->first - 1 : node->last + 1;
    if (end != node->last + 1 && !token_is(&tree_tokens.items[end], "="))
        return false;
    emit_span(out, node, node->first, end);
    buffer_print(out, "__attribute__((aligned(%d))) ", ACCESS_SCRATCH_ALIGNMENT);
    emit_span(out, node, end, node->last + 1);
    return true;
}

static void emit_value(struct buffer *out, struct node *node)
{
    if (function_emit_call(out, node) || loop_emit(out, node) || emit_aligned_array(out, node))
        return;
    if (emit_is_evaluated() && (access_emit(out, node) || builtin_emit(out, node) || origin_emit(out, node)))
        return;
    const struct node *declaration = node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
    if (declaration && declaration->renamed)
        buffer_print(out, "%s ", declaration->renamed);
    else
        emit_inside(out, node);
}

void emit(struct buffer *out, struct node *node)
{
    if (node->kind == CXCursor_BlockExpr)
        refuse("it uses blocks, whose captured pointers cannot be followed");
    if (node->kind == CXCursor_FunctionDecl) {
        function_emit_prototype(out, node);
        return;
    }
    const char *closing = emit_is_evaluated() ? origin_begin_handover(out, node) : NULL;
    emit_value(out, node);
    if (closing)
        buffer_add(out, closing, strlen(closing));
}

const char *emit_to_string(struct node *node)
{
    struct buffer text = {0};
    emit(&text, node);
    return buffer_text(&text);
}

const char *emit_inside_to_string(struct node *node)
{
    struct buffer text = {0};
    emit_inside(&text, node);
    return buffer_text(&text);
}

bool emit_is_evaluated(void)
{
    return unevaluated_depth == 0;
}

const char *emit_unevaluated(struct node *node)
{
    unevaluated_depth++;
    const char *text = emit_to_string(node);
    unevaluated_depth--;
    return text;
}
