#include "rewriter/emit/pass.h"

#include "rewriter/support.h"

static struct pass *passes;
static size_t pass_count;

void pass_enable(const struct pass *pass)
{
    APPEND(passes, pass_count, *pass);
}

bool pass_is_alone(void)
{
    return pass_count == 1;
}

bool pass_any_keeps_shadows(void)
{
    bool any = false;
    for (size_t i = 0; i < pass_count; i++)
        any |= passes[i].shadow_need != NULL;
    return any;
}

const struct pass *pass_all(size_t *count)
{
    *count = pass_count;
    return passes;
}

void pass_prepare(struct node *root, bool will_be_linked)
{
    for (size_t i = 0; i < pass_count; i++)
        if (passes[i].prepare)
            passes[i].prepare(root, will_be_linked);
}

void pass_emit_state(struct strbuf *out)
{
    strbuf_add(out, "#define __CLB_PASS_STATE");
    for (size_t i = 0; i < pass_count; i++)
        strbuf_printf(out, " %s", passes[i].state ? passes[i].state : "");
    strbuf_add(out, "\n");
}

void pass_enter_kernel(struct strbuf *out, struct node *kernel)
{
    for (size_t i = 0; i < pass_count; i++)
        if (passes[i].enter_kernel)
            passes[i].enter_kernel(out, kernel);
}

void pass_enter_function(struct strbuf *out, struct node *function)
{
    for (size_t i = 0; i < pass_count; i++)
        if (passes[i].enter_function)
            passes[i].enter_function(out, function);
}

const char *pass_enclose(struct strbuf *out, struct node *node)
{
    const char *all = NULL;
    for (size_t i = 0; i < pass_count; i++) {
        const char *closing = passes[i].enclose ? passes[i].enclose(out, node) : NULL;
        if (closing)
            all = all ? format("%s%s", closing, all) : closing;
    }
    return all;
}

void pass_add_parameters(struct strbuf *out, const struct node *function, bool with_types)
{
    for (size_t i = 0; i < pass_count; i++)
        if (passes[i].add_parameters)
            passes[i].add_parameters(out, function, with_types);
}

void pass_add_arguments(struct strbuf *out, struct node *call)
{
    for (size_t i = 0; i < pass_count; i++)
        if (passes[i].add_arguments)
            passes[i].add_arguments(out, call);
}

void pass_emit_runtimes(struct strbuf *out)
{
    for (size_t i = 0; i < pass_count; i++)
        strbuf_add(out, passes[i].runtime);
}

const char *pass_check_site(struct site *site, struct site_operands operands)
{
    const char *all = NULL;
    for (size_t i = 0; i < pass_count; i++) {
        const char *one = passes[i].check_site(site, operands);
        if (one)
            all = all ? format("(%s && %s)", all, one) : one;
    }
    return all;
}

const char *pass_clear_in_advance(struct site *site)
{
    struct strbuf all = {0};
    for (size_t i = 0; i < pass_count; i++) {
        const char *one = passes[i].clear_in_advance ? passes[i].clear_in_advance(site) : NULL;
        if (one)
            strbuf_printf(&all, "& %s ", one);
    }
    return strbuf_string(&all);
}

const char *pass_start_copy(struct site *destination)
{
    struct strbuf all = {0};
    for (size_t i = 0; i < pass_count; i++) {
        const char *one = passes[i].start_copy ? passes[i].start_copy(destination) : NULL;
        if (one)
            strbuf_printf(&all, "%s; ", one);
    }
    return strbuf_string(&all);
}

bool pass_rewrite_node(struct strbuf *out, struct node *node)
{
    for (size_t i = 0; i < pass_count; i++)
        if (passes[i].rewrite_node && passes[i].rewrite_node(out, node))
            return true;
    return false;
}
