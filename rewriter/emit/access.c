/* A read that is not allowed gives zero. A write is turned aside into a sink, which leaves the assignment one
 * expression: its order of evaluation and its fused multiply-adds stay those of the original. */
#include "rewriter/emit/access.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/pass.h"
#include "rewriter/sites/site_table.h"

static const char *address_of(struct node *node, enum clb_space space)
{
    if (lvalue_is_arrow_swizzle(node))
        return emit_to_string(node->children[0]);
    if (lvalue_is_vector_subscript(node))
        return format("__CLB_COMPONENT(%s, (%s), (%s))", space_qualifier(space),
                      emit_to_string(node->children[0]), emit_to_string(node->children[1]));
    return format("&(%s)", emit_inside_to_string(node));
}

static const char *sink_for(enum clb_space space, int64_t bytes)
{
    int64_t *size = space == CLB_GLOBAL  ? &emit_needs.global_sink
                    : space == CLB_LOCAL ? &emit_needs.local_sink
                                         : &emit_frame.private_sink;
    *size = bytes > *size ? bytes : *size;
    return space == CLB_GLOBAL  ? "__clb->global_sink"
           : space == CLB_LOCAL ? "__clb->local_sink"
                                : "__CLB_PRIVATE_SINK";
}

/* PTX puts addresses in brackets. */
static bool names_an_address(const struct node *assembly)
{
    bool found = false;
    for (size_t at = assembly->first; at < assembly->last; at++)
        found |= tree_tokens.items[at].kind == TOKEN_STRING && strchr(tree_text(at), '[');
    return found;
}

static bool emit_lvalue(struct strbuf *out, struct site *site)
{
    const char *allowed = pass_check_site(site, (struct site_operands){"(size_t)__clb_p", "sizeof *__clb_q"});
    if (!allowed)
        return false;
    bool writes = site->kind != SITE_READ;
    const char *macro = writes ? "WRITE" : site->type.kind == CXType_Record ? "READ_STRUCT" : "READ";
    strbuf_printf(out, "__CLB_%s((%s), %zu, %s", macro, address_of(site->node, site->space), site->alignment,
                  allowed);
    if (writes)
        strbuf_printf(out, ", %s", sink_for(site->space, (int64_t)site->bytes));
    strbuf_printf(out, lvalue_is_arrow_swizzle(site->node) ? ").%s " : ") ", tree_text(site->node->last));
    return true;
}

/* The return stays one statement, which its own semicolon ends. */
static bool emit_return(struct strbuf *out, struct site *site)
{
    const char *check = pass_check_site(site, (struct site_operands){0});
    if (check)
        strbuf_printf(out, "if (%s, 0) {} else %s", check, emit_inside_to_string(site->node));
    return check;
}

bool access_emit(struct strbuf *out, struct node *node)
{
    if (node->kind == CXCursor_GCCAsmStmt && names_an_address(node))
        site_table_add_gap(node->first, "accesses in inline assembly");
    if (lvalue_is_vector_subscript(node) && lvalue_is_component(node) && !lvalue_has_index_within(node))
        site_table_add_gap(node->first, "the index into these vector components");
    struct site *site = sites_at(node, 0);
    if (site && site->form == FORM_EXIT)
        return emit_return(out, site);
    return site && site->form == FORM_LVALUE && emit_lvalue(out, site);
}

void access_emit_end(struct strbuf *out, struct node *body)
{
    struct site *site = sites_at(body, 0);
    const char *check = site ? pass_check_site(site, (struct site_operands){0}) : NULL;
    if (check)
        strbuf_printf(out, "%s;\n", check);
}
