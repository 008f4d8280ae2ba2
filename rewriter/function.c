/* Functions, kernels and calls.
 *
 * A kernel that is called as a function needs other hidden arguments than one that is launched, so it is
 * written a second time under another name. The copy stays a kernel, as it may declare local memory. */
#include "function.h"

#include "catalog.h"
#include "emit.h"
#include "loop.h"
#include "origin.h"

enum role { HELPER, LAUNCHED, CALLED };

/* A definition, with its body already rewritten. */
struct definition {
    struct node *node, *body;
    size_t statements; /* the token at which declarations may be put in */
    const char *text;
    struct frame_needs frame;
    unsigned sites;
};

static bool is_linked_later;

static struct node *body_of(const struct node *function)
{
    bool has_body = function->count && tree_last_child(function)->kind == CXCursor_CompoundStmt;
    return has_body ? tree_last_child(function) : NULL;
}

static size_t parameters_open(const struct node *function)
{
    size_t open = function->name + 1;
    while (token_is(&tree_tokens.items[open], ")"))
        open++;
    return open;
}

/* libclang's range can leave out attributes in front. */
static size_t start_of(const struct node *function)
{
    size_t start = function->first;
    while (start && tree_tokens.items[start - 1].kind != TOKEN_DIRECTIVE &&
           !is_one_of(tree_text(start - 1), "; { }"))
        start--;
    return start;
}

static void survey(struct node *node)
{
    struct node *first = node->kind == CXCursor_FunctionDecl || node->kind == CXCursor_CallExpr
                             ? tree_declaration(node)
                             : NULL;
    if (first && node->kind == CXCursor_FunctionDecl) {
        if (body_of(node))
            first->definition = node;
        for (size_t at = start_of(node); at < node->name; at++)
            first->is_kernel |= is_one_of(tree_text(at), "kernel __kernel kernel_exec __kernel_exec");
    } else if (first && first->is_kernel && !first->is_called) {
        first->is_called = true;
        reply("calls", "%s", tree_text(first->name));
    }
    for (size_t i = 0; i < node->count; i++)
        survey(node->children[i]);
}

static void mark_needed(struct node *node)
{
    struct node *named = node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
    if (named && named->definition && !named->is_needed) {
        named->is_needed = true;
        mark_needed(named->definition);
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
        }
    }
}

/* A prototype that nothing defines stands for something that the driver supplies. */
bool function_is_rewritten(const struct node *node)
{
    const struct node *first = tree_declaration(node);
    return first && first->kind == CXCursor_FunctionDecl &&
           (first->definition || (is_linked_later && !starts_with(tree_text(first->name), "__")));
}

static bool is_pointer_parameter(const struct node *node)
{
    return node->kind == CXCursor_ParmDecl && shape_is_pointer(node);
}

static bool returns_pointer(const struct node *function)
{
    return clang_getCanonicalType(clang_getCursorResultType(function->cursor)).kind == CXType_Pointer;
}

static void emit_hidden_parameters(struct buffer *out, const struct node *function, enum role role)
{
    static const char *const first[] = {
        [HELPER] = "__private __clb_state *__clb",
        [LAUNCHED] = "__global char *__clb_slab, clb_u32 __clb_ledger, clb_u32 __clb_slots",
        [CALLED] = "__clb_size __clb_caller", /* a kernel cannot take a private pointer */
    };
    buffer_print(out, "%s", first[role]);
    for (size_t i = 0; i < function->count; i++) {
        const struct node *parameter = function->children[i];
        if (is_pointer_parameter(parameter) && role == LAUNCHED)
            buffer_print(out, ", clb_u64 __clb_size%zu, clb_u64 __clb_lead%zu", i, i);
        else if (is_pointer_parameter(parameter))
            buffer_print(out, ", __clb_origin %s", origin_shadow(parameter));
    }
    if (returns_pointer(function))
        buffer_print(out, ", __private __clb_origin *__clb_result");
}

static void emit_signature(struct buffer *out, struct node *function, size_t start, size_t end,
                           enum role role)
{
    size_t open = parameters_open(function), close = tree_closing(open);
    emit_tokens(out, start, function->name);
    buffer_print(out, "%s%s ", role == CALLED ? "__clb_called_" : "", tree_text(function->name));
    emit_tokens(out, function->name + 1, open + 1);
    if (clang_Cursor_getNumArguments(function->cursor) > 0) {
        emit_span(out, function, open + 1, close);
        buffer_print(out, ", ");
    }
    emit_hidden_parameters(out, function, role);
    emit_tokens(out, close, end);
}

static enum role role_of(const struct node *function)
{
    return tree_declaration(function)->is_kernel ? LAUNCHED : HELPER;
}

/* The library knows whether any unit of the program makes such a call. */
static bool begin_called_copy(struct buffer *out, const struct node *function)
{
    const struct node *first = tree_declaration(function);
    if (!first->is_kernel || (!first->is_called && !is_linked_later))
        return false;
    buffer_print(out, "\n#ifdef __CLB_CALLS_%s\n", tree_text(function->name));
    return true;
}

void function_emit_prototype(struct buffer *out, struct node *node)
{
    if (!function_is_rewritten(node)) {
        emit_tokens(out, node->first, node->last + 1);
        return;
    }
    emit_signature(out, node, node->first, node->last + 1, role_of(node));
    if (begin_called_copy(out, node)) {
        buffer_print(out, "; ");
        emit_signature(out, node, start_of(node), node->last + 1, CALLED);
        buffer_print(out, "\n#endif\n");
    }
}

bool function_emit_call(struct buffer *out, struct node *node)
{
    if (node->kind != CXCursor_CallExpr || !function_is_rewritten(node))
        return false;
    const struct node *callee = tree_declaration(node);
    bool evaluated = emit_is_evaluated();
    struct buffer hidden = {0};
    buffer_print(&hidden, "%s", !evaluated ? "0" : callee->is_kernel ? "(size_t)__clb" : "__clb");
    for (size_t i = 1; i < node->count; i++)
        if (shape_is_pointer(node->children[i]))
            buffer_print(&hidden, ", %s", evaluated ? origin_of(node->children[i]) : "__clb_none(CLB_NULL)");
    if (returns_pointer(callee))
        buffer_print(&hidden, ", %s", evaluated ? format("&%s", origin_of(node)) : "0");

    emit_frame.calls = true;
    buffer_print(out, "%s%s ", callee->is_kernel ? "__clb_called_" : "", tree_text(callee->name));
    emit_span(out, node, node->children[0]->last + 1, node->last);
    buffer_print(out, "%s%s) ", node->count > 1 ? ", " : "", buffer_text(&hidden));
    return true;
}

static bool uses_local_memory(const struct node *node)
{
    bool found = node->kind == CXCursor_VarDecl
                     ? type_space(node->type) == CLB_LOCAL
                     : is_pointer_parameter(node) && shape_pointee_space(node) == CLB_LOCAL;
    if (node->kind == CXCursor_CallExpr && tree_declaration(node))
        found = tree_declaration(node)->is_kernel || !tree_declaration(node)->definition;
    for (size_t i = 0; !found && i < node->count; i++)
        found = uses_local_memory(node->children[i]);
    return found;
}

/* Gives the letters that describe the parameters to the library. */
static const char *emit_kernel_entry(struct buffer *out, struct node *kernel)
{
    struct buffer letters = {0};
    buffer_print(out, uses_local_memory(kernel) ? "__CLB_ENTER_WITH_LOCAL\n" : "__CLB_ENTER(0)\n");
    for (size_t i = 0; i < kernel->count; i++) {
        struct node *parameter = kernel->children[i];
        if (parameter->kind != CXCursor_ParmDecl)
            continue;
        bool is_pointer = shape_is_pointer(parameter);
        enum clb_space space = is_pointer ? shape_pointee_space(parameter) : CLB_PRIVATE;
        if (type_holds_pointer(is_pointer ? shape_pointee(parameter) : parameter->type))
            buffer_print(out, "__clb_remember(__clb, 0, __clb_none(CLB_FOREIGN));\n");
        if (is_pointer)
            buffer_print(out,
                         "__clb_origin %s = __clb_argument(__clb, (size_t)%s, %s, __clb_size%zu, "
                         "__CLB_OBJECT_ID(%d, %u));\n",
                         origin_shadow(parameter), tree_text(parameter->name),
                         space == CLB_LOCAL ? "0" : format("__clb_lead%zu", i), i, space,
                         catalog_object(parameter, (int)letters.length));
        buffer_add(&letters, !is_pointer ? "v" : space == CLB_LOCAL ? "l" : "g", 1);
    }
    return buffer_text(&letters);
}

static void emit_definition(struct buffer *out, const struct definition *definition, size_t start,
                            enum role role)
{
    struct node *function = definition->node;
    emit_signature(out, function, start, definition->statements, role);
    if (role == LAUNCHED)
        reply("kernel", "%u %d %s %s", definition->sites, definition->frame.calls, tree_text(function->name),
              emit_kernel_entry(out, function));
    if (role == CALLED)
        buffer_print(out, "__private __clb_state *const __clb = (__private __clb_state *)__clb_caller;\n");
    if (returns_pointer(function))
        buffer_print(out, "*__clb_result = __clb_none(CLB_NULL);\n");
    for (size_t i = 0; i < function->count; i++)
        if (is_pointer_parameter(function->children[i]) && function->children[i]->address_taken)
            buffer_print(out, "__clb_remember(__clb, (size_t)%s, %s);\n",
                         tree_text(function->children[i]->name), origin_shadow(function->children[i]));
    if (definition->frame.private_sink)
        buffer_print(out, "char __clb_sink[%zu] __attribute__((aligned(16)));\n",
                     definition->frame.private_sink);
    buffer_print(out, "%s%s", buffer_text(&definition->frame.declarations), definition->text);
}

static struct definition rewrite_body(struct node *function)
{
    struct definition definition = {
        .node = function, .body = body_of(function), .sites = catalog_site_count()};
    /* FP_CONTRACT has to come first in its block. */
    definition.statements = definition.body->first + 1;
    while (starts_with(tree_text(definition.statements), "#pragma OPENCL") ||
           starts_with(tree_text(definition.statements), "#pragma STDC"))
        definition.statements++;

    struct buffer text = {0};
    emit_frame = (struct frame_needs){0};
    emit_span(&text, definition.body, definition.statements, definition.body->last + 1);
    definition.text = buffer_text(&text);
    definition.frame = emit_frame;
    definition.sites = catalog_site_count() - definition.sites;
    return definition;
}

static void emit_function(struct buffer *out, struct node *function)
{
    if (!tree_declaration(function)->is_needed) {
        emit_signature(out, function, function->first, body_of(function)->first, HELPER);
        buffer_print(out, ";\n");
        return;
    }
    struct definition definition = rewrite_body(function);
    emit_definition(out, &definition, function->first, role_of(function));
    if (begin_called_copy(out, function)) {
        emit_definition(out, &definition, start_of(function), CALLED);
        buffer_print(out, "\n#endif\n");
    }
}

void function_emit_program(struct buffer *out, struct node *root, size_t first_token, bool will_be_linked)
{
    is_linked_later = will_be_linked;
    survey(root);
    find_needed(root);
    for (size_t i = 0; i < root->count; i++)
        if (!tree_declaration(root->children[i]) || tree_declaration(root->children[i])->is_needed)
            origin_survey(root->children[i]);
    size_t at = first_token;
    for (size_t i = 0; i < root->count; i++) {
        struct node *node = root->children[i];
        if (node->kind != CXCursor_FunctionDecl || node->last < at || !function_is_rewritten(node))
            continue;
        /* What is not a function is copied as it is: it has no access, and runs no call. */
        node->first = node->first < at ? at : node->first;
        emit_tokens(out, at, node->first);
        if (body_of(node))
            emit_function(out, node);
        else
            function_emit_prototype(out, node);
        at = node->last + 1;
    }
    emit_tokens(out, at, tree_tokens.count);
}
