/* A read that is not allowed gives zero. A write is turned aside into a sink, which leaves the assignment one
 * expression: its order of evaluation and its fused multiply-adds stay those of the original. */
#include "rewriter/emit/access.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/pass.h"
#include "rewriter/emit/provenance.h"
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

/* An expression with the type of the address, which is not evaluated. */
static const char *address_type_of(const struct site *site)
{
    struct node *node = site->node;
    if (lvalue_is_arrow_swizzle(node))
        return format("&*(%s)", emit_unevaluated(node->children[0]));
    if (lvalue_is_vector_subscript(node))
        return format("__CLB_COMPONENT(%s, (%s), 0)", space_qualifier(site->space),
                      emit_unevaluated(node->children[0]));
    return format("&(%s)", emit_unevaluated(node));
}

const char *access_form(const struct site *site)
{
    if (site->kind != SITE_READ)
        return site->is_updated_in_copy ? "__CLB_COPY" : "__CLB_WRITE";
    return site->type.kind == CXType_Record ? "__CLB_READ_STRUCT" : "__CLB_READ";
}

const char *access_sink(const struct site *site)
{
    if (site->kind == SITE_READ || site->is_updated_in_copy)
        return format("%zu", site->token);
    enum clb_space space = site->space;
    int64_t bytes = (int64_t)site->bytes;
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
    site->is_updated_in_copy &= allowed != NULL;
    if (!allowed)
        return false;
    strbuf_printf(out, "%s((%s), %zu, %s, %s", access_form(site), address_of(site->node, site->space),
                  site->alignment, allowed, access_sink(site));
    strbuf_printf(out, lvalue_is_arrow_swizzle(site->node) ? ").%s " : ") ", tree_text(site->node->last));
    return true;
}

/* The site that an operator such as += or ++ reads and writes, or NULL. */
static struct site *updated_site(const struct node *node)
{
    const struct node *place = tree_changed_by(node) ? tree_strip(tree_changed_by(node)) : NULL;
    while (place && lvalue_is_component(place))
        place = lvalue_container(place);
    struct site *site = place ? sites_at(place, 0) : NULL;
    return site && site->form == FORM_LVALUE && site->kind == SITE_READ_WRITE ? site : NULL;
}

/* The sink holds what others left in it. So where the value of += or ++ is used, it works on a copy, which
 * starts as zero if the access is not allowed. */
static bool emit_update(struct strbuf *out, struct node *node)
{
    struct site *site = updated_site(node);
    if (!site || lvalue_is_surely_inside(site->node) || tree_is_discarded(node))
        return false;
    site->is_updated_in_copy = true;
    struct strbuf update = {0};
    if (!provenance_emit(&update, node))
        emit_inside(&update, node);
    if (site->is_updated_in_copy)
        strbuf_printf(out, "__CLB_UPDATE((%s), %zu, %zu, (%s)) ", address_type_of(site), site->alignment,
                      site->token, strbuf_string(&update));
    else
        strbuf_add(out, strbuf_string(&update));
    return true;
}

const char *access_exit_check(struct node *jump)
{
    return sites_at(jump, 0) ? pass_check_site(sites_at(jump, 0), (struct site_operands){0}) : NULL;
}

/* The return stays one statement, which its own semicolon ends. */
static bool emit_return(struct strbuf *out, struct site *site)
{
    const char *check = access_exit_check(site->node);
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
    return site ? site->form == FORM_LVALUE && emit_lvalue(out, site) : emit_update(out, node);
}

void access_emit_end(struct strbuf *out, struct node *body)
{
    const char *check = access_exit_check(body);
    if (check)
        strbuf_printf(out, "%s;\n", check);
}
