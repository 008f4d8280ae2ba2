#include "rewriter/emit/emit.h"

#include "rewriter/sites/sites.h"

struct frame_needs emit_frame;
struct protocol_twin emit_needs;
bool emit_may_alias, emit_aligns_arrays;
void (*emit_node)(struct strbuf *out, struct node *node);
static int unevaluated_depth;

/* A name that could be one of the runtime's gets a prefix. */
static const char *spelling_of(const struct token *token)
{
    const char *text = token->word->text, *bare = text + strspn(text, "_");
    bool collides = token->kind == TOKEN_NAME &&
                    (starts_with(bare, "clb_") || starts_with(bare, "CLB_") || strcmp(bare, "clb") == 0);
    return collides ? format("__clb_own_%s", text) : text;
}

const char *emit_name(const struct node *declaration)
{
    return declaration->renamed ? declaration->renamed : spelling_of(&tree_tokens.items[declaration->name]);
}

void emit_tokens(struct strbuf *out, size_t first, size_t end)
{
    for (size_t at = first; at < end; at++) {
        const struct token *token = &tree_tokens.items[at];
        const char *text = spelling_of(token);
        bool is_directive = token->kind == TOKEN_DIRECTIVE;
        if (is_directive)
            strbuf_append(out, "\n", 1);
        strbuf_add(out, text);
        strbuf_append(out, is_directive || (token->kind == TOKEN_MARK && strchr(";{}", *text)) ? "\n" : " ",
                      1);
    }
}

size_t emit_start(const struct node *node)
{
    size_t start = node->first;
    while (node->kind == CXCursor_ForStmt && start && starts_with(tree_text(start - 1), "#pragma") &&
           (strstr(tree_text(start - 1), "unroll") || strstr(tree_text(start - 1), "loop")))
        start--;
    return start;
}

void emit_span(struct strbuf *out, struct node *node, size_t first, size_t end)
{
    size_t at = first;
    for (size_t i = 0; i < node->count; i++) {
        struct node *child = node->children[i];
        size_t start = emit_start(child);
        /* In "int a, b" each declaration reaches back over the type, and so over the one before. */
        if (child->kind == CXCursor_VarDecl && start < at && child->last >= at)
            start = child->first = at;
        if (start < at || child->last >= end || child->last < start)
            continue;
        emit_tokens(out, at, start);
        bool unevaluated = !sites_is_evaluated(node, child);
        unevaluated_depth += unevaluated;
        emit_node(out, child);
        unevaluated_depth -= unevaluated;
        at = child->last + 1;
    }
    emit_tokens(out, at, end);
}

void emit_inside(struct strbuf *out, struct node *node)
{
    if (node->stays_rolled)
        strbuf_add(out, "\n#pragma unroll 1\n");
    emit_span(out, node, node->stays_rolled ? node->first : emit_start(node), node->last + 1);
}

const char *emit_to_string(struct node *node)
{
    struct strbuf text = {0};
    emit_node(&text, node);
    return strbuf_string(&text);
}

const char *emit_inside_to_string(struct node *node)
{
    struct strbuf text = {0};
    emit_inside(&text, node);
    return strbuf_string(&text);
}

const char *emit_type_name(CXType type)
{
    return type_spelling(type) ? format("__typeof__(%s)", type_spelling(type)) : NULL;
}

void emit_frame_declarations(struct strbuf *out, const struct frame_needs *frame)
{
    if (frame->private_sink)
        strbuf_printf(out, "char __clb_sink[%zu] __attribute__((aligned(16)));\n",
                      (size_t)frame->private_sink);
    strbuf_add(out, strbuf_string(&frame->declarations));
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
