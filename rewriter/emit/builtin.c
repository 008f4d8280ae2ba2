/* Each call becomes a statement expression that evaluates the arguments once and in order, as __clb_a0,
 * __clb_a1 and so on, runs the checks, and then makes the call. */
#include "rewriter/emit/builtin.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/pass.h"
#include "rewriter/sites/site_table.h"

static bool is_strided(const struct node *call)
{
    return strcmp(sites_callee(call), "async_work_group_strided_copy") == 0;
}

static enum clb_space parameter_space(const struct site *site)
{
    return lvalue_pointee_space(site->node->children[site->argument + 1]);
}

static struct site_operands operands_of(const struct site *site)
{
    if (site->form == FORM_BARRIER)
        return (struct site_operands){0};
    if (site->form == FORM_BYTES)
        return (struct site_operands){format("(size_t)__clb_a%zu", site->argument), "(size_t)__clb_a2"};
    const char *offset = site->form == FORM_VECTOR_MOVE
                             ? format("(size_t)__clb_a%zu * %zu", site->argument - 1, site->stride)
                             : "0";
    const char *stride = is_strided(site->node) && parameter_space(site) == CLB_GLOBAL ? "__clb_a3" : "1";
    return (struct site_operands){format("(size_t)__clb_a%zu + %s", site->argument, offset),
                                  site->form == FORM_GROUP_COPY
                                      ? format("__clb_span(__clb_a2, %s, %zu)", stride, site->bytes)
                                      : format("%zu", site->bytes)};
}

/* Both sites of a call are checked, even if the first is not allowed. */
static const char *check_call(const struct node *call)
{
    const char *all = NULL;
    for (size_t i = 0; sites_at(call, i); i++) {
        const char *one = pass_check_site(sites_at(call, i), operands_of(sites_at(call, i)));
        if (one)
            all = all ? format("%s & %s", all, one) : one;
    }
    return all;
}

/* Holds the first count arguments, and gives them as a list. */
static const char *hold_arguments(struct strbuf *out, const struct node *call, size_t count)
{
    struct strbuf list = {0};
    strbuf_add(out, "({ ");
    for (size_t i = 0; i < count; i++) {
        strbuf_printf(out, "__auto_type __clb_a%zu = (%s); ", i, emit_to_string(call->children[i + 1]));
        strbuf_printf(&list, "%s__clb_a%zu", i ? ", " : "", i);
    }
    return strbuf_string(&list);
}

/* What stands for "name(". runtime/access.cl has the reason for treating long vectors of halves apart. */
static const char *call_opening(const struct site *site)
{
    const char *name = sites_callee(site->node);
    if (site->form != FORM_VECTOR_MOVE || !strstr(name, "_half") || strstr(name, "a_half") ||
        site->bytes < 8 * type_size(site->type))
        return format("%s(", name);
    return format("__CLB_%s_HALVES(%s, %zu, %s, ", site->kind == SITE_WRITE ? "STORE" : "LOAD", name,
                  site->bytes / type_size(site->type), space_qualifier(parameter_space(site)));
}

/* A call that is not allowed is not made, and gives zero. A barrier is always made. */
static void emit_guarded(struct strbuf *out, const struct site *site, const char *allowed)
{
    const struct node *call = site->node;
    const char *made = format("%s%s)", call_opening(site), hold_arguments(out, call, call->count - 1));
    if (site->form == FORM_BARRIER)
        strbuf_printf(out, "%s; %s; }) ", allowed, made);
    else if (call->type.kind == CXType_Void)
        strbuf_printf(out, "if (%s) %s; }) ", allowed, made);
    else
        strbuf_printf(out, "__typeof__(%s) __clb_r = 0; if (%s) __clb_r = %s; __clb_r; }) ", made, allowed,
                      made);
}

/* The first result is still wanted when the second has nowhere to go. */
static void emit_second_result(struct strbuf *out, const struct site *site, const char *allowed)
{
    size_t last = site->argument;
    const char *inputs = hold_arguments(out, site->node, last);
    strbuf_printf(
        out,
        "__auto_type __clb_a%zu = (%s); __CLB_VALUE_TYPE(*__clb_a%zu) __clb_second; "
        "__auto_type __clb_r = %s(%s, &__clb_second); if (%s) *__clb_a%zu = __clb_second; __clb_r; }) ",
        last, emit_to_string(tree_last_child(site->node)), last, sites_callee(site->node), inputs, allowed,
        last);
}

/* Every work-item must reach the copy, so one that is not allowed is made with no elements. */
static void emit_group_copy(struct strbuf *out, const struct node *call, const char *allowed)
{
    hold_arguments(out, call, call->count - 2);
    strbuf_add(out, pass_start_copy(sites_at(call, 0)));
    strbuf_printf(out, "%s(__clb_a0, __clb_a1, __clb_a2 && (%s) ? (size_t)__clb_a2 : 0, %s%s); }) ",
                  sites_callee(call), allowed, is_strided(call) ? "__clb_a3, " : "",
                  emit_to_string(tree_last_child(call)));
}

/* A bad destination is left alone, and a bad source gives zeros. No bytes are no access. */
static bool emit_bytes(struct strbuf *out, const struct node *call)
{
    struct site *to = sites_at(call, 0), *from = sites_at(call, 1);
    const char *may_read = from ? pass_check_site(from, operands_of(from)) : NULL;
    const char *may_write = pass_check_site(to, operands_of(to));
    if (!may_read && !may_write)
        return false;
    const char *arguments = hold_arguments(out, call, call->count - 1);
    strbuf_printf(out, "int __clb_reads = __clb_a2 && %s, __clb_writes = __clb_a2 && %s; ",
                  may_read ? may_read : "1", may_write ? may_write : "1");
    strbuf_printf(out, "if (__clb_writes && __clb_reads) %s(%s); ", sites_callee(call), arguments);
    strbuf_add(out, "else if (__clb_writes) __builtin_memset(__clb_a0, 0, __clb_a2); ");
    /* The call's own value has a type with the wrong address space, on which NVIDIA's compiler aborts. */
    strbuf_printf(out, "(__typeof__(%s(%s)))(size_t)__clb_a0; }) ", sites_callee(call), arguments);
    return true;
}

static void note_unknown_call(const struct node *call, const char *name, size_t first_argument)
{
    if (is_one_of(
            name,
            "printf prefetch __builtin_prefetch wait_group_events get_fence to_global to_local to_private"))
        return;
    bool takes_pointer = false;
    for (size_t i = first_argument; i < call->count; i++) {
        const struct node *argument = call->children[i];
        bool is_pointer = lvalue_is_pointer(argument) || lvalue_is_array(argument);
        takes_pointer |= is_pointer || type_holds_pointer(argument->type);
        emit_needs.has_unknown_objects |= is_pointer && type_holds_pointer(lvalue_pointee(argument));
    }
    if (takes_pointer)
        site_table_add_gap(call->first, format("what %s does with its pointer", name));
}

bool builtin_emit(struct strbuf *out, struct node *node)
{
    if (sites_is_atomic_expression(node))
        note_unknown_call(node, tree_text(node->first), 0);
    if (node->kind != CXCursor_CallExpr || node->count < 2)
        return false;
    const struct site *site = sites_at(node, 0);
    if (!site) {
        note_unknown_call(node, sites_callee(node), 1);
        return false;
    }
    if (site->form == FORM_BYTES)
        return emit_bytes(out, node);
    const char *allowed = check_call(node);
    if (!allowed)
        return false;
    if (site->form == FORM_SECOND_RESULT)
        emit_second_result(out, site, allowed);
    else if (site->form == FORM_GROUP_COPY)
        emit_group_copy(out, node, allowed);
    else
        emit_guarded(out, site, allowed);
    return true;
}
