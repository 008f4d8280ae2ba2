/* Functions, kernels and calls.
 *
 * A kernel that is called as a function needs other hidden arguments than one that is launched, so it is
 * written a second time under another name. The copy stays a kernel, as it may declare local memory. */
#include "rewriter/emit/function.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/joins.h"
#include "rewriter/emit/parts.h"
#include "rewriter/emit/provenance.h"
#include "rewriter/emit/shadows.h"
#include "rewriter/emit/traits.h"
#include "rewriter/reply.h"
#include "rewriter/sites/builtin_names.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/site_table.h"
#include "rewriter/sites/weight.h"

enum role { NOT_KERNEL, LAUNCHED, CALLED };

/* A definition, with its body already rewritten. */
struct definition {
    struct node *node, *body;
    size_t statements; /* the token at which declarations may be put in */
    const char *text;
    struct frame_needs frame;
    unsigned sites;
};

static size_t parameters_open(const struct node *function)
{
    size_t open = function->name + 1;
    while (token_is(&tree_tokens.items[open], ")"))
        open++;
    return open;
}

static bool is_pointer_parameter(const struct node *node)
{
    return node->kind == CXCursor_ParmDecl && lvalue_is_pointer(node);
}

static bool returns_pointer(const struct node *function)
{
    return clang_getCanonicalType(clang_getCursorResultType(function->cursor)).kind == CXType_Pointer;
}

static void emit_hidden_parameters(struct strbuf *out, const struct node *function, enum role role)
{
    static const char *const first[] = {
        [NOT_KERNEL] = "__private __clb_state *__clb",
        [LAUNCHED] = "__global char *__clb_pool, __global char *__clb_mirror, clb_u32 __clb_results, clb_u32 "
                     "__clb_slots",
        [CALLED] = "__clb_size __clb_caller", /* a kernel cannot take a private pointer */
    };
    strbuf_printf(out, "%s", first[role]);
    for (size_t i = 0; i < function->count; i++) {
        const struct node *parameter = function->children[i];
        if (is_pointer_parameter(parameter) && role == LAUNCHED)
            strbuf_printf(out, ", clb_u64 __clb_size%zu, clb_u64 __clb_lead%zu", i, i);
        else if (is_pointer_parameter(parameter))
            strbuf_printf(out, ", __clb_origin %s", provenance_variable(parameter));
        else if (parameter->kind == CXCursor_ParmDecl && traits_has_word(parameter) && role != LAUNCHED)
            strbuf_printf(out, ", clb_u32 %s", traits_word_variable(parameter));
    }
    if (role == LAUNCHED)
        traits_emit_parameters(out, function);
    if (returns_pointer(function))
        strbuf_printf(out, ", __private __clb_origin *__clb_result");
    pass_add_parameters(out, function, true);
}

/* The program's overload of a built-in function gets another name. Otherwise a call of the built-in one, by
 * the program or by the runtime, could be taken for a call of that. */
static const char *name_of(const struct node *function, enum role role)
{
    const char *name = tree_text(function->name);
    if (role != NOT_KERNEL)
        return role == CALLED ? format("__clb_called_%s", name) : name;
    return builtin_names_has(name) ? format("__clb_own_%s", name) : emit_name(function);
}

static void emit_signature(struct strbuf *out, struct node *function, size_t start, size_t end,
                           enum role role)
{
    size_t open = parameters_open(function), close = tree_closing(open);
    emit_tokens(out, start, function->name);
    strbuf_printf(out, "%s ", name_of(function, role));
    emit_tokens(out, function->name + 1, open + 1);
    if (clang_Cursor_getNumArguments(function->cursor) > 0) {
        emit_span(out, function, open + 1, close);
        strbuf_printf(out, ", ");
    }
    emit_hidden_parameters(out, function, role);
    if (role == LAUNCHED)
        shadows_emit_parameters(out, function);
    emit_tokens(out, close, end);
}

static enum role role_of(const struct node *function)
{
    return tree_declaration(function)->is_kernel ? LAUNCHED : NOT_KERNEL;
}

/* The library knows whether any source of the program makes such a call. */
static bool begin_called_copy(struct strbuf *out, const struct node *function)
{
    if (!call_graph_may_call_kernel(function))
        return false;
    strbuf_printf(out, "\n#ifdef __CLB_CALLS_%s\n", tree_text(function->name));
    return true;
}

void function_emit_prototype(struct strbuf *out, struct node *node)
{
    if (!call_graph_is_own(node)) {
        emit_tokens(out, node->first, node->last + 1);
        return;
    }
    emit_signature(out, node, node->first, node->last + 1, role_of(node));
    if (begin_called_copy(out, node)) {
        strbuf_printf(out, "; ");
        emit_signature(out, node, call_graph_start(node), node->last + 1, CALLED);
        strbuf_printf(out, "\n#endif\n");
    }
}

bool function_emit_call(struct strbuf *out, struct node *node)
{
    if (node->kind != CXCursor_CallExpr || !call_graph_is_own(node))
        return false;
    const struct node *callee = tree_declaration(node);
    bool evaluated = emit_is_evaluated();
    struct strbuf hidden = {0};
    strbuf_printf(&hidden, "%s", !evaluated ? "0" : callee->is_kernel ? "(size_t)__clb" : "__clb");
    for (size_t i = 1; i < node->count; i++) {
        struct node *argument = node->children[i];
        if (lvalue_is_pointer(argument))
            strbuf_printf(&hidden, ", %s", evaluated ? provenance_of(argument) : "__clb_none(CLB_NULL)");
        else if (traits_has_word(argument))
            strbuf_printf(&hidden, ", %s",
                          evaluated && traits_word_of(argument) ? traits_word_of(argument) : "0");
    }
    if (returns_pointer(callee))
        strbuf_printf(&hidden, ", %s", evaluated ? format("&%s", provenance_of(node)) : "0");
    pass_add_arguments(&hidden, node);

    emit_frame.calls = true;
    if (evaluated)
        site_table_add_call(node);
    strbuf_printf(out, "%s ", name_of(callee, callee->is_kernel ? CALLED : NOT_KERNEL));
    emit_span(out, node, node->children[0]->last + 1, node->last);
    strbuf_printf(out, "%s%s) ", node->count > 1 ? ", " : "", strbuf_string(&hidden));
    return true;
}

static bool uses_local_memory(const struct node *node)
{
    bool found = node->kind == CXCursor_VarDecl
                     ? type_space(node->type) == CLB_LOCAL
                     : is_pointer_parameter(node) && lvalue_pointee_space(node) == CLB_LOCAL;
    if (node->kind == CXCursor_CallExpr && tree_declaration(node))
        found = tree_declaration(node)->is_kernel || !tree_declaration(node)->definition;
    for (size_t i = 0; !found && i < node->count; i++)
        found = uses_local_memory(node->children[i]);
    return found;
}

/* Gives the letters that describe the parameters to the library. */
static const char *emit_kernel_entry(struct strbuf *out, struct node *kernel)
{
    struct strbuf letters = {0};
    strbuf_printf(out, uses_local_memory(kernel) ? "__CLB_ENTER_WITH_LOCAL\n" : "__CLB_ENTER(0)\n");
    for (size_t i = 0; i < kernel->count; i++) {
        struct node *parameter = kernel->children[i];
        if (parameter->kind != CXCursor_ParmDecl)
            continue;
        bool is_pointer = lvalue_is_pointer(parameter);
        enum clb_space space = is_pointer ? lvalue_pointee_space(parameter) : CLB_PRIVATE;
        if (type_holds_pointer(is_pointer ? lvalue_pointee(parameter) : parameter->type))
            strbuf_printf(out, "__clb_remember(__clb, 0, __clb_none(CLB_FOREIGN));\n");
        if (space == CLB_LOCAL && emit_aligns_arrays &&
            lvalue_declared_alignment(parameter) < CLB_LOCAL_PADDING)
            strbuf_printf(out, "__CLB_ALIGN_LOCAL(%s)\n", emit_name(parameter));
        if (traits_has_word(parameter))
            traits_emit_word(out, parameter, letters.length);
        if (is_pointer)
            strbuf_printf(out,
                          "__clb_origin %s = __clb_argument(__clb, (size_t)%s, %s, __clb_size%zu, "
                          "__CLB_OBJECT_ID(%d, %u), %s);\n",
                          provenance_variable(parameter), emit_name(parameter),
                          space == CLB_LOCAL ? "0" : format("__clb_lead%zu", i), i, space,
                          site_table_object(parameter, (int)letters.length),
                          traits_of_argument(parameter, letters.length));
        strbuf_append(&letters, !is_pointer ? "v" : space == CLB_LOCAL ? "l" : "g", 1);
    }
    pass_enter_kernel(out, kernel);
    return strbuf_string(&letters);
}

/* On Intel's CPU runtime the width of the vectors is also the size of a sub-group. */
static bool may_choose_width(void)
{
    static int mentions = -1;
    for (size_t i = 0; mentions < 0 && i <= tree_tokens.count; i++)
        if (i == tree_tokens.count || strstr(tree_text(i), "sub_group") ||
            strstr(tree_text(i), "vec_len_hint"))
            mentions = i < tree_tokens.count;
    return !mentions;
}

static bool may_get_local_address(const struct node *function)
{
    bool found = false;
    for (size_t i = 0; i < function->count; i++) {
        const struct node *parameter = function->children[i];
        enum clb_space space =
            is_pointer_parameter(parameter) ? lvalue_pointee_space(parameter) : CLB_PRIVATE;
        found |= space == CLB_LOCAL || space == CLB_GENERIC;
    }
    return found;
}

/* runtime/core.cl has the reason, at __CLB_NEEDS_OTHER_CALLERS. */
static void emit_other_caller(struct strbuf *out, struct node *function)
{
    struct strbuf arguments = {0}, origins = {0};
    for (size_t i = 0; i < function->count; i++) {
        struct node *parameter = function->children[i];
        if (parameter->kind == CXCursor_ParmDecl)
            strbuf_printf(&arguments, "%s, ", emit_name(parameter));
        if (is_pointer_parameter(parameter))
            strbuf_printf(&origins, ", %s", provenance_variable(parameter));
        else if (parameter->kind == CXCursor_ParmDecl && traits_has_word(parameter))
            strbuf_printf(&origins, ", %s", traits_word_variable(parameter));
    }
    strbuf_add(&origins, returns_pointer(function) ? ", __clb_result" : "");
    pass_add_parameters(&origins, function, false);
    size_t open = parameters_open(function);
    strbuf_printf(out,
                  "\n#if __CLB_NEEDS_OTHER_CALLERS\n"
                  "void __CLB_EXTERNAL(__clb_other_caller%zu)(",
                  function->name);
    emit_span(out, function, open + 1, tree_closing(open));
    strbuf_add(out, ", ");
    emit_hidden_parameters(out, function, NOT_KERNEL);
    strbuf_printf(out, ") { (void)%s(%s__clb%s); }\n#endif\n", name_of(function, NOT_KERNEL),
                  strbuf_string(&arguments), strbuf_string(&origins));
}

static void emit_definition(struct strbuf *out, const struct definition *definition, size_t start,
                            enum role role)
{
    struct node *function = definition->node;
    if (role == LAUNCHED && may_choose_width())
        strbuf_add(out, weight_has_called_checks(function) ? "__CLB_NOT_VECTORIZED " : "__CLB_USUAL_WIDTH ");
    emit_signature(out, function, start, definition->statements, role);
    if (role == LAUNCHED)
        PROTOCOL_ADD(&reply, kernel, .sites = definition->sites, .makes_calls = definition->frame.calls,
                     .has_area = shadows_has_area(function),
                     .local_padding = emit_aligns_arrays ? CLB_LOCAL_PADDING : 0,
                     .name = tree_text(function->name), .traits = traits_that_matter(function),
                     .parameters = emit_kernel_entry(out, function));
    if (role != NOT_KERNEL && !pass_is_alone())
        strbuf_printf(out, "enum { __clb_is_launched = %d };\n", role == LAUNCHED);
    if (role == CALLED)
        strbuf_printf(out, "__private __clb_state *const __clb = (__private __clb_state *)__clb_caller;\n");
    if (returns_pointer(function))
        strbuf_printf(out, "*__clb_result = __clb_none(CLB_NULL);\n");
    for (size_t i = 0; i < function->count; i++)
        if (is_pointer_parameter(function->children[i]) && function->children[i]->address_taken)
            strbuf_printf(out, "__clb_remember(__clb, (size_t)%s, %s);\n", emit_name(function->children[i]),
                          provenance_variable(function->children[i]));
    emit_frame_declarations(out, &definition->frame);
    strbuf_add(out, definition->text);
}

static struct definition rewrite_body(struct node *function)
{
    struct definition definition = {
        .node = function, .body = call_graph_body(function), .sites = site_table_count()};
    /* FP_CONTRACT has to come first in its block. */
    definition.statements = definition.body->first + 1;
    while (starts_with(tree_text(definition.statements), "#pragma OPENCL") ||
           starts_with(tree_text(definition.statements), "#pragma STDC"))
        definition.statements++;

    struct strbuf text = {0};
    emit_frame = (struct frame_needs){0};
    parts_begin_function(definition.body);
    pass_enter_function(&text, function);
    joins_emit_block(&text, definition.body, definition.statements);
    emit_tokens(&text, definition.body->last, definition.body->last + 1);
    definition.text = strbuf_string(&text);
    definition.frame = emit_frame;
    definition.sites = site_table_count() - definition.sites;
    return definition;
}

static void emit_function(struct strbuf *out, struct node *function, size_t start)
{
    if (!tree_declaration(function)->is_needed) {
        emit_signature(out, function, start, call_graph_body(function)->first, NOT_KERNEL);
        strbuf_printf(out, ";\n");
        return;
    }
    struct definition definition = rewrite_body(function);
    strbuf_add(out, strbuf_string(&definition.frame.parts));
    emit_definition(out, &definition, start, role_of(function));
    if (clang_getCursorLinkage(function->cursor) == CXLinkage_Internal && may_get_local_address(function))
        emit_other_caller(out, function);
    if (begin_called_copy(out, function)) {
        emit_definition(out, &definition, call_graph_start(function), CALLED);
        strbuf_printf(out, "\n#endif\n");
    }
}

void function_emit_program(struct strbuf *out, struct node *root, size_t first_token)
{
    size_t at = first_token;
    for (size_t i = 0; i < root->count; i++) {
        struct node *node = root->children[i];
        if (node->kind != CXCursor_FunctionDecl || node->last < at || !call_graph_is_own(node))
            continue;
        /* What is not a function is copied as it is: it has no access, and runs no call. */
        node->first = node->first < at ? at : node->first;
        size_t start = call_graph_body(node) ? call_graph_start(node) : node->first;
        start = start < at ? at : start;
        emit_tokens(out, at, start);
        if (call_graph_body(node))
            emit_function(out, node, start);
        else
            function_emit_prototype(out, node);
        at = node->last + 1;
    }
    emit_tokens(out, at, tree_tokens.count);
}
