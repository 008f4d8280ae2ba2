#include "rewriter/passes/table.h"

#include "rewriter/passes/bounds.h"
#include "rewriter/passes/hoist.h"

EMBED_FILE(bounds_runtime, "rewriter/runtime/bounds.cl");

/* Bounds comes first, so that the others see only accesses that are inside their objects. */
static const struct pass passes[] = {
    {PROTOCOL_CHECK_BOUNDS, bounds_runtime, bounds_check_site, hoist_loop},
};

void table_enable_passes(unsigned checks)
{
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (checks & passes[i].check)
            pass_enable(&passes[i]);
}
