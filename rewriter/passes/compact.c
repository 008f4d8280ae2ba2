#include "rewriter/passes/compact.h"

#include "rewriter/emit/access.h"
#include "rewriter/emit/emit.h"
#include "rewriter/emit/provenance.h"
#include "rewriter/passes/bounds.h"
#include "rewriter/sites/site_table.h"

#include <inttypes.h>

/* The size of __clb_zeros, and the least size of the sink in global memory. */
enum { MOST_BYTES = 128 };

/* Whether a pointer to the lvalue's type says all that the lvalue does. */
static bool is_plain(const struct site *site)
{
    return site->alignment == type_alignment(site->type) && site->bytes <= MOST_BYTES &&
           site->type.kind != CXType_OCLEvent && !lvalue_is_arrow_swizzle(site->node) &&
           !lvalue_is_vector_subscript(site->node) && !emit_may_alias;
}

bool compact_access(struct strbuf *out, struct node *node)
{
    struct site *site = sites_at(node, 0);
    struct bounds_range range;
    if (!site || site->inlining == INLINE_ALWAYS || !pass_is_alone() || !emit_is_evaluated() ||
        site->is_hoisted || site->is_updated_in_copy || !bounds_range(site, &range) || !is_plain(site))
        return false;
    const char *origin = provenance_of_place(node);
    if (!origin)
        return false;
    unsigned number = site_table_number(site), use = sites_use(site);
    const char *stray = bounds_stray(site);
    /* As __clb_divert takes them apart. */
    uint64_t shape = use << 27 | site->space << 24 | range.skip << 16 | range.bytes << 8 | site->alignment;
    strbuf_printf(
        out, "__CLB_COMPACT(%s, (&(%s)), (%s), %s, %#" PRIx64 "ul, %d, %u, %s, %d, %zu, %zu, %zu, %u, %s) ",
        access_form(site), emit_inside_to_string(node), emit_unevaluated(node), access_sink(site),
        shape << 32 | number, site->inlining, number, provenance_address(origin), site->space, range.skip,
        range.bytes, site->alignment, use, stray);
    return true;
}
