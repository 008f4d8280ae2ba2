#include "rewriter/passes/taint_calls.h"

#include "rewriter/emit/emit.h"
#include "rewriter/passes/taint.h"
#include "rewriter/sites/call_graph.h"

static const struct node *tainted_parameter(const struct node *argument)
{
    return flow_fate(argument) == FATE_KEPT ? taint_keeper(argument) : NULL;
}

/* The temporaries are the function's: a statement expression would end the life of compound literals among
 * the arguments. */
const char *taint_calls_enclose(struct strbuf *out, struct node *node)
{
    if (node->kind != CXCursor_CallExpr || !call_graph_is_own(node))
        return NULL;
    struct temporaries temporaries = {0};
    for (size_t i = 1; i < node->count; i++)
        if (tainted_parameter(node->children[i]))
            node->children[i]->passed_taint = taint_of(node->children[i], &temporaries);
    if (!temporaries.count)
        return NULL;
    strbuf_add(out, "(");
    for (size_t i = 0; i < temporaries.count; i++) {
        const struct temporary *temporary = &temporaries.items[i];
        strbuf_printf(&emit_frame.declarations, "%s %s;\n", temporary->type, temporary->name);
        strbuf_printf(out, "%s = %s, ", temporary->name, temporary->zero);
    }
    return ") ";
}

void taint_calls_add_parameters(struct strbuf *out, const struct node *function, bool with_types)
{
    const struct node *definition = taint_followed_definition(function);
    for (size_t i = 0; definition && i < definition->count; i++)
        if (definition->children[i]->is_tainted && definition->children[i]->kind == CXCursor_ParmDecl)
            strbuf_printf(out, ", %s%s", with_types ? "__clb_taint " : "",
                          taint_variable(definition->children[i]));
    if (definition && definition->is_tainted)
        strbuf_printf(out, ", %s__clb_result_taint", with_types ? "__private __clb_taint *" : "");
}

void taint_calls_add_arguments(struct strbuf *out, struct node *call)
{
    const struct node *definition = taint_followed_definition(call);
    for (size_t i = 1; i < call->count; i++) {
        const char *taint = emit_is_evaluated() ? call->children[i]->passed_taint : NULL;
        if (tainted_parameter(call->children[i]))
            strbuf_printf(out, ", %s", taint ? taint : "__CLB_CLEAN");
    }
    if (definition && definition->is_tainted)
        strbuf_printf(out, ", %s",
                      !emit_is_evaluated() ? "0"
                                           : format("&%s", call->taint ? call->taint : "__clb_unused_taint"));
}

static void declare_variables(struct strbuf *out, const struct node *node, bool has_hidden_parameters)
{
    if (node->is_tainted &&
        (node->kind == CXCursor_VarDecl || (node->kind == CXCursor_ParmDecl && !has_hidden_parameters)))
        strbuf_printf(out, "__clb_taint %s = 0;\n", taint_variable(node));
    for (size_t i = 0; i < node->count; i++)
        declare_variables(out, node->children[i], has_hidden_parameters);
}

void taint_calls_enter_function(struct strbuf *out, struct node *function)
{
    strbuf_add(out, "__clb_taint __clb_unused_taint;\n");
    declare_variables(out, function, taint_followed_definition(function) != NULL);
}
