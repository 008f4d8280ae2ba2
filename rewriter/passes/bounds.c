#include "rewriter/passes/bounds.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/provenance.h"
#include "rewriter/sites/lanes.h"
#include "rewriter/sites/site_table.h"

bool bounds_range(const struct site *site, struct bounds_range *range)
{
    if (site->form != FORM_LVALUE || lvalue_is_surely_inside(site->node))
        return false;
    /* Compilers disagree on the size of an event, so only its first byte is checked. */
    *range = (struct bounds_range){0, site->type.kind == CXType_OCLEvent ? 1 : site->bytes};
    /* One comparison covers the first swizzle, from its lowest lane to its highest. */
    uint64_t lanes = site->swizzle ? lanes_mask(lanes_swizzle(lanes_all(site->type), site->swizzle)) : 0;
    if (lanes) {
        range->skip = __builtin_ctzll(lanes) * site->lane_bytes;
        range->bytes = (MOST_LANES - __builtin_clzll(lanes)) * site->lane_bytes - range->skip;
    }
    return true;
}

const char *bounds_stray(const struct site *site)
{
    size_t count;
    const struct row *rows = rows_of(site, &count);
    const char *stray = "0";
    for (size_t i = 0; i < count; i++) {
        unsigned number = site_table_add_row(&rows[i]);
        const char *index = rows[i].index->copied_to = format("__clb_index%u", number);
        strbuf_printf(&emit_frame.declarations, "ptrdiff_t %s;\n", index);
        stray = format("__CLB_STRAY(%s, %zu, %u, %s)", index, rows[i].count, number, stray);
    }
    return stray;
}

static const char *check_lvalue(struct site *site)
{
    struct bounds_range range;
    if (site->is_hoisted || !bounds_range(site, &range))
        return NULL;
    const char *origin = provenance_of_place(site->node);
    if (!origin) {
        site_table_add_gap(site->node->first, "this access to a temporary or an array of unknown size");
        return NULL;
    }
    return format("__CLB_ALLOW(%d, %u, %s, %d, %zu, %zu, %zu, %u, %s)", site->inlining,
                  site_table_number(site), origin, site->space, range.skip, range.bytes, site->alignment,
                  sites_use(site), bounds_stray(site));
}

const char *bounds_check_site(struct site *site, struct site_operands operands)
{
    if (!site->pointer)
        return check_lvalue(site);
    return format("__CLB_INLINING_%d(__clb_allow)(__clb, %s(%u), %s, %s, %d, 0, %s, %zu, %u, %s)",
                  site->inlining, site->form == FORM_GROUP_COPY ? "__CLB_GROUP_SITE" : "__CLB_SITE",
                  site_table_number(site), operands.address, provenance_of(site->pointer), site->space,
                  operands.bytes, site->alignment, sites_use(site), bounds_stray(site));
}
