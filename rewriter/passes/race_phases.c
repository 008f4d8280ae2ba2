/* A phase is all that can run after one barrier, or the start of a kernel, and before the next. A set of
 * phases is a mask, in which barriers may share a bit: that only joins their phases. */
#include "rewriter/passes/race_phases.h"

#include "rewriter/sites/aliases.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/support.h"

enum { FIRST_PHASE = 1 };

/* The phases in which a function's jumps are made, and in which the innermost switch is entered. */
struct jumps {
    uint64_t returns, breaks, cases;
};

static struct function_phases {
    uint64_t entered, left;
} * functions; /* by the token of the name */

static struct class_phases {
    uint64_t reads, writes, atomics;
} * classes;

static uint64_t *site_phases;
static const struct site *first_site;
static bool is_known;

static uint64_t follow(const struct node *node, uint64_t phases, struct jumps *jumps);

static uint64_t follow_call(const struct node *function, uint64_t phases)
{
    struct function_phases *known = &functions[function->name];
    if (phases & ~known->entered) {
        struct jumps jumps = {0};
        known->entered |= phases;
        known->left |= follow(call_graph_body(function->definition), known->entered, &jumps);
        known->left |= jumps.returns;
    }
    return function->synchronizes ? known->left : phases;
}

static uint64_t after_barrier(const struct site *site, uint64_t phases)
{
    long long fences;
    bool is_fence = is_one_of(sites_callee(site->node), "barrier work_group_barrier") &&
                    tree_constant(site->node->children[1], &fences) && fences & 1;
    return is_fence ? UINT64_C(2) << (site - first_site) % 63 : phases;
}

/* The children may run in any order, any number of times. */
static uint64_t follow_unordered(const struct node *node, uint64_t phases, struct jumps *jumps)
{
    struct jumps outer = *jumps;
    bool takes_breaks =
        tree_is_loop(node) || node->kind == CXCursor_DoStmt || node->kind == CXCursor_SwitchStmt;
    jumps->breaks = takes_breaks ? 0 : jumps->breaks;
    for (uint64_t before = 0; phases != before;) {
        before = phases;
        jumps->cases = node->kind == CXCursor_SwitchStmt ? phases : jumps->cases;
        for (size_t i = 0; i < node->count; i++)
            phases |= follow(node->children[i], phases, jumps);
        phases |= takes_breaks ? jumps->breaks : 0;
    }
    /* A continue goes through a switch. */
    if (takes_breaks)
        jumps->breaks = outer.breaks | (node->kind == CXCursor_SwitchStmt ? jumps->breaks : 0);
    jumps->cases = outer.cases;
    return phases;
}

/* Gives the phases in which the node can end. */
static uint64_t follow(const struct node *node, uint64_t phases, struct jumps *jumps)
{
    if (node->kind == CXCursor_CaseStmt || node->kind == CXCursor_DefaultStmt)
        phases |= jumps->cases;
    if (node->kind == CXCursor_GotoStmt)
        is_known &= !tree_declaration(tree_jump_target(node, CXCursor_ReturnStmt))->synchronizes;
    if (node->kind != CXCursor_CompoundStmt)
        phases = follow_unordered(node, phases, jumps);
    for (size_t i = 0; node->kind == CXCursor_CompoundStmt && i < node->count; i++)
        phases = follow(node->children[i], phases, jumps);
    jumps->returns |= node->kind == CXCursor_ReturnStmt ? phases : 0;
    jumps->breaks |= node->kind == CXCursor_BreakStmt || node->kind == CXCursor_ContinueStmt ? phases : 0;

    const struct site *site;
    for (size_t i = 0; (site = sites_at(node, i)); i++) {
        site_phases[site - first_site] |= phases;
        if (site->kind == SITE_BARRIER)
            return after_barrier(site, phases);
    }
    return node->kind == CXCursor_CallExpr && call_graph_is_own(node)
               ? follow_call(tree_declaration(node), phases)
               : phases;
}

static void add_to_class(const struct site *site, uint64_t phases)
{
    struct class_phases *class = &classes[aliases_class_of_site(site)];
    /* An asynchronous copy goes on beyond its phase. */
    if (site->form == FORM_GROUP_COPY)
        class->writes = UINT64_MAX;
    *(site->kind == SITE_READ     ? &class->reads
      : site->kind == SITE_ATOMIC ? &class->atomics
                                  : &class->writes) |= phases;
}

void race_phases_find(struct node *root, bool will_be_linked)
{
    size_t count;
    first_site = sites_all(&count);
    site_phases = allocate((count + 1) * sizeof *site_phases);
    functions = allocate((tree_tokens.count + 1) * sizeof *functions);
    classes = allocate((tree_tokens.count + 1) * sizeof *classes);
    is_known = !will_be_linked;
    for (size_t i = 0; is_known && i < root->count; i++) {
        const struct node *first = tree_declaration(root->children[i]);
        if (first && first->is_kernel && first->definition)
            follow_call(first, FIRST_PHASE);
    }
    for (size_t i = 0; i < count; i++)
        if (first_site[i].space && first_site[i].space != CLB_PRIVATE)
            add_to_class(&first_site[i], site_phases[i]);
}

bool race_phases_is_safe(const struct site *site)
{
    if (!is_known || site->space != CLB_LOCAL || (site->kind != SITE_READ && site->kind != SITE_ATOMIC))
        return false;
    const struct class_phases *class = &classes[aliases_class_of_site(site)];
    uint64_t conflicts = class->writes | (site->kind == SITE_READ ? class->atomics : class->reads);
    return !(site_phases[site - first_site] & conflicts);
}
