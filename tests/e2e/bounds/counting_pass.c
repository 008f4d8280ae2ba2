/* A table of passes with a second one after bounds, linked in place of rewriter/passes/table.c. It uses the
 * sites that bounds leaves alone: work-item 0 counts its accesses outside private memory and its barriers,
 * and prints the counts as it leaves the kernel. */
#include "rewriter/emit/emit.h"
#include "rewriter/passes/bounds.h"
#include "rewriter/passes/table.h"

EMBED_FILE(bounds_runtime, "rewriter/runtime/bounds.cl");

static const char counting_runtime[] =
    "#define PRINT_COUNTS(line) get_global_id(0) || printf(\"line %d: %d %d %d %d %d\\n\", line, "
    "counts[0], counts[1], counts[2], counts[3], counts[4])\n";

static const char *count_site(struct site *site, struct site_operands operands)
{
    (void)operands;
    static const struct node *declared_in;
    if (declared_in != site->function)
        strbuf_add(&emit_frame.declarations, "int counts[5] = {0};\n");
    declared_in = site->function;
    if (site->kind == SITE_EXIT)
        return format("(PRINT_COUNTS(%d))", tree_tokens.items[site->token].place->line);
    return site->space == CLB_PRIVATE ? NULL : format("++counts[%d]", site->kind);
}

void table_enable_passes(unsigned checks)
{
    pass_enable(&(struct pass){checks, bounds_runtime, bounds_check_site});
    pass_enable(&(struct pass){checks, counting_runtime, count_site});
}
