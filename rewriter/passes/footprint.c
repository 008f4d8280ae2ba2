#include "rewriter/passes/footprint.h"

#include "rewriter/emit/provenance.h"
#include "rewriter/sites/lanes.h"

enum { MOST_SITES = 1000 };

bool footprint_is_affordable(void)
{
    size_t count, outside = 0;
    const struct site *sites = sites_all(&count);
    for (size_t i = 0; i < count; i++)
        outside += sites[i].space && sites[i].space != CLB_PRIVATE;
    return outside <= MOST_SITES;
}

static const char *origin_of(const struct site *site)
{
    if (site->pointer)
        return provenance_of(site->pointer);
    return site->form == FORM_LVALUE && !lvalue_is_surely_inside(site->node) ? provenance_of_place(site->node)
                                                                             : NULL;
}

/* A strided copy has gaps, and an atomic load is marked with the atomics that write. */
static bool is_inexact_call(const struct site *site)
{
    return site->pointer &&
           (strstr(sites_callee(site->node), "strided") || strstr(sites_callee(site->node), "atomic_load"));
}

const char *footprint_check_site(struct site *site, struct site_operands operands)
{
    const char *origin = site->space == CLB_GLOBAL || site->space == CLB_GENERIC ? origin_of(site) : NULL;
    if (!origin)
        return NULL;
    enum clb_use use = site->kind == SITE_READ     ? CLB_READS
                       : site->kind == SITE_ATOMIC ? CLB_ATOMICS
                                                   : CLB_WRITES;
    bool inexact = site->picks_lane || is_inexact_call(site);
    size_t skip = 0;
    if (site->lanes) {
        size_t first = __builtin_ctzll(site->lanes),
               count = MOST_LANES - __builtin_clzll(site->lanes) - first;
        inexact |= count != (size_t)__builtin_popcountll(site->lanes);
        skip = first * site->lane_bytes;
        operands.bytes = format("%zu", count * site->lane_bytes);
    }
    return format("__CLB_INLINING_%d(__clb_touch)(__clb, %s + %zu, %s, %s, %d)", site->inlining,
                  operands.address, skip, origin, operands.bytes, 2 * use + inexact);
}
