#include "rewriter/sites/call_graph.h"

#include "rewriter/reply.h"
#include "rewriter/support.h"

static bool is_linked_later;

struct node *call_graph_body(const struct node *function)
{
    bool has_body = function->count && tree_last_child(function)->kind == CXCursor_CompoundStmt;
    return has_body ? tree_last_child(function) : NULL;
}

/* libclang's range can leave out attributes in front. */
size_t call_graph_start(const struct node *function)
{
    size_t start = function->first;
    while (start && tree_tokens.items[start - 1].kind != TOKEN_DIRECTIVE &&
           !is_one_of(tree_text(start - 1), "; { }"))
        start--;
    return start;
}

static void find_functions(struct node *node)
{
    struct node *first = node->kind == CXCursor_FunctionDecl || node->kind == CXCursor_CallExpr
                             ? tree_declaration(node)
                             : NULL;
    if (first && node->kind == CXCursor_FunctionDecl) {
        if (call_graph_body(node))
            first->definition = node;
        for (size_t at = call_graph_start(node); at < node->name; at++)
            first->is_kernel |= is_one_of(tree_text(at), "kernel __kernel kernel_exec __kernel_exec");
    } else if (first && first->is_kernel && !first->is_called) {
        first->is_called = true;
        PROTOCOL_ADD(&reply, called_kernel, .name = tree_text(first->name));
    }
    for (size_t i = 0; i < node->count; i++)
        find_functions(node->children[i]);
}

bool call_graph_synchronizes(const struct node *node)
{
    bool found = false;
    if (node->kind == CXCursor_CallExpr && call_graph_is_own(node)) {
        found = tree_declaration(node)->synchronizes || !tree_declaration(node)->definition;
    } else if (node->kind == CXCursor_CallExpr && node->count) {
        const char *name = tree_text(tree_strip(node->children[0])->first);
        found = strstr(name, "barrier") || (strstr(name, "group") && !starts_with(name, "get_"));
    }
    for (size_t i = 0; !found && i < node->count; i++)
        found = call_graph_synchronizes(node->children[i]);
    return found;
}

static void mark_needed(struct node *node)
{
    struct node *named = node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
    if (named && named->definition && !named->is_needed) {
        named->is_needed = true;
        mark_needed(named->definition);
        named->synchronizes = call_graph_synchronizes(named->definition);
    }
    for (size_t i = 0; i < node->count; i++)
        mark_needed(node->children[i]);
}

/* Programs include whole libraries for a few functions, and checks are costly to compile. */
static void find_needed(const struct node *root)
{
    for (size_t i = 0; i < root->count; i++) {
        struct node *node = root->children[i], *first = tree_declaration(node);
        if (first && first->definition == node &&
            (first->is_kernel ||
             (is_linked_later && clang_getCursorLinkage(node->cursor) != CXLinkage_Internal))) {
            first->is_needed = true;
            mark_needed(node);
            first->synchronizes = call_graph_synchronizes(node);
        }
    }
}

/* A prototype that nothing defines stands for something that the driver supplies. */
bool call_graph_is_own(const struct node *node)
{
    const struct node *first = tree_declaration(node);
    return first && first->kind == CXCursor_FunctionDecl &&
           (first->definition || (is_linked_later && !starts_with(tree_text(first->name), "__")));
}

bool call_graph_may_call_kernel(const struct node *function)
{
    const struct node *first = tree_declaration(function);
    return first->is_kernel && (first->is_called || is_linked_later);
}

void call_graph_build(struct node *root, bool will_be_linked)
{
    is_linked_later = will_be_linked;
    find_functions(root);
    find_needed(root);
}
