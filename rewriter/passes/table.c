#include "rewriter/passes/table.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/shadows.h"
#include "rewriter/passes/bounds.h"
#include "rewriter/passes/compact.h"
#include "rewriter/passes/divergence.h"
#include "rewriter/passes/footprint.h"
#include "rewriter/passes/hoist.h"
#include "rewriter/passes/images.h"
#include "rewriter/passes/races.h"
#include "rewriter/passes/uninitialized.h"

EMBED_FILE(bounds_runtime, "rewriter/runtime/bounds.cl");
EMBED_FILE(footprint_runtime, "rewriter/runtime/footprint.cl");

static bool rewrite_for_bounds(struct strbuf *out, struct node *node)
{
    return hoist_loop(out, node) || compact_access(out, node) || images_check_call(out, node);
}

static const struct pass bounds_pass = {PROTOCOL_CHECK_BOUNDS, bounds_runtime, bounds_check_site,
                                        rewrite_for_bounds};
static const struct pass footprint_pass = {PROTOCOL_CHECK_FOOTPRINT, footprint_runtime, footprint_check_site};

/* Bounds comes first, so that the others see only accesses that are inside their objects. */
static const struct pass *const passes[] = {
    &bounds_pass, &footprint_pass, &shadows_pass, &races_pass, &divergence_pass, &uninitialized_pass,
};

void table_enable_passes(unsigned checks)
{
    emit_needs.marks_footprints = checks & PROTOCOL_CHECK_FOOTPRINT && footprint_is_affordable();
    if (!emit_needs.marks_footprints)
        checks &= ~PROTOCOL_CHECK_FOOTPRINT;
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (checks & passes[i]->check)
            pass_enable(passes[i]);
}
