#include "rewriter/sites/weight.h"

#include "rewriter/sites/call_graph.h"
#include "rewriter/support.h"

#include <stdlib.h>

/* In copies of checks. Compilers for CPUs take far longer over each, as they vectorize across work-items. */
enum { CPU_BUDGET = 160, GPU_BUDGET = 1024 };
/* A check with a shadow is several times as long, and the time of NVIDIA's assembler grows about as the
 * square of a kernel's length. So there is less to spend, and a copy costs more in a kernel with many shared
 * accesses. */
enum { GPU_BUDGET_WITH_SHADOWS = 256, LONG_KERNEL = 64, COST_IN_LONG_KERNEL = 4 };
/* Even as calls, more copies of one such check than this take that assembler minutes. */
enum { MOST_COPIES_WITH_SHADOWS = 1024 };
/* A compiler does not inline a function with more checks than this into each of its callers. */
enum { MOST_INLINED_WEIGHT = 32 };

/* The sites of one function at one depth of loops, which are all treated alike. */
struct group {
    const struct node *function;
    unsigned depth;
    double copies;
    enum site_inlining inlining;
};

/* How often the compiler may copy a piece of code by inlining and unrolling, and the loops around it. */
struct context {
    double copies;
    unsigned depth;
    bool in_long_kernel;
};

struct call {
    struct node *node;
    const struct node *caller;
};

struct function {
    struct context context;
    size_t weight;
    double shared_copies; /* of accesses outside private memory, in one call of it */
    bool is_measured, is_weighed, is_counted, has_called_checks, is_kept_rolled;
    struct call *calls; /* of this function */
    size_t call_count;
};

static struct function *functions; /* by the token of the name in the first declaration */

static struct function *record_of(const struct node *function)
{
    return &functions[tree_declaration(function)->name];
}

static bool can_need_check(const struct site *site)
{
    return site->space && site->form != FORM_INITIALIZER &&
           (site->form != FORM_LVALUE || site->space != CLB_PRIVATE || !lvalue_is_surely_inside(site->node));
}

static bool is_shared(const struct site *site)
{
    return can_need_check(site) && site->space != CLB_PRIVATE;
}

static size_t weight_of_function(const struct node *first)
{
    struct function *record = record_of(first);
    if (!record->is_weighed && first->definition) {
        record->is_weighed = true;
        size_t weight = weight_of(first->definition);
        record->weight = weight < MOST_INLINED_WEIGHT ? weight : MOST_INLINED_WEIGHT;
    }
    return record->weight;
}

size_t weight_of(const struct node *node)
{
    size_t weight = sites_at(node, 0) && can_need_check(sites_at(node, 0));
    if (node->kind == CXCursor_CallExpr && call_graph_is_own(node))
        weight += weight_of_function(tree_declaration(node));
    for (size_t i = 0; i < node->count; i++)
        weight += weight_of(node->children[i]);
    return weight;
}

static void find_calls(struct node *node, const struct node *caller)
{
    if (node->kind == CXCursor_CallExpr && call_graph_is_own(node))
        APPEND(record_of(node)->calls, record_of(node)->call_count, ((struct call){node, caller}));
    for (size_t i = 0; i < node->count; i++)
        find_calls(node->children[i], caller);
}

/* The count of a pragma that unrolls a loop, or else the loop's limit, which is taken for the number of its
 * rounds. */
static double unrolled_copies(const struct node *loop)
{
    static const char pragma[] = "#pragma unroll ";
    if (!loop->first || !starts_with(tree_text(loop->first - 1), pragma))
        return 1;
    const char *rest = tree_text(loop->first - 1) + strlen(pragma);
    long long count = strtoll(rest + strspn(rest, "( "), NULL, 0), limit = count;
    for (size_t i = 0; i + 1 < loop->count; i++)
        if (tree_is_binary(loop->children[i], "< <="))
            tree_constant(loop->children[i]->children[1], &limit);
    limit = count && count < limit ? count : limit;
    return limit > 1 ? (double)limit : 1;
}

static double shared_copies_of_function(const struct node *first);

static double shared_copies_of(const struct node *node)
{
    const struct site *site = sites_at(node, 0);
    double copies = site && is_shared(site);
    if (node->kind == CXCursor_CallExpr && call_graph_is_own(node))
        copies += shared_copies_of_function(tree_declaration(node));
    for (size_t i = 0; i < node->count; i++)
        copies += shared_copies_of(node->children[i]);
    return tree_is_loop(node) ? copies * unrolled_copies(node) : copies;
}

static double shared_copies_of_function(const struct node *first)
{
    struct function *record = record_of(first);
    if (!record->is_counted && first->definition) {
        record->is_counted = true;
        record->shared_copies = shared_copies_of(first->definition);
    }
    return record->shared_copies;
}

static struct context context_of(const struct node *node, const struct node *function);

static struct context context_of_function(const struct node *function)
{
    struct function *record = record_of(function);
    if (record->is_measured)
        return record->context;
    record->is_measured = true;
    record->context.copies = !record->call_count;
    record->context.in_long_kernel = shared_copies_of_function(tree_declaration(function)) > LONG_KERNEL;
    for (size_t i = 0; i < record->call_count; i++) {
        struct context call = context_of(record->calls[i].node, record->calls[i].caller);
        record->context.copies += call.copies;
        record->context.in_long_kernel |= call.in_long_kernel;
        record->context.depth = call.depth > record->context.depth ? call.depth : record->context.depth;
    }
    return record->context;
}

static struct context context_of(const struct node *node, const struct node *function)
{
    struct context context = context_of_function(function);
    for (; node != function; node = node->parent) {
        if (tree_is_loop(node)) {
            context.depth++;
            context.copies *= unrolled_copies(node);
        }
    }
    return context;
}

static int by_priority(const void *first, const void *second)
{
    const struct group *a = *(struct group *const *)first, *b = *(struct group *const *)second;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    if (a->copies != b->copies)
        return a->copies < b->copies ? -1 : 1;
    return a < b ? -1 : a > b;
}

static void mark_called_checks(const struct node *function)
{
    struct function *record = record_of(function);
    if (record->has_called_checks)
        return;
    record->has_called_checks = true;
    for (size_t i = 0; i < record->call_count; i++)
        mark_called_checks(record->calls[i].caller);
}

/* Marks the unrolled loops around the node, and those around the calls of its function. */
static void keep_rolled(struct node *node, const struct node *function)
{
    for (; node != function; node = node->parent)
        node->stays_rolled = node->kind == CXCursor_ForStmt && unrolled_copies(node) > 1;
    struct function *record = record_of(function);
    if (record->is_kept_rolled)
        return;
    record->is_kept_rolled = true;
    for (size_t i = 0; i < record->call_count; i++)
        keep_rolled(record->calls[i].node, record->calls[i].caller);
}

static void spend_budgets(struct group *groups, size_t count, double gpu)
{
    struct group **order = allocate(count * sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = &groups[i];
    qsort(order, count, sizeof *order, by_priority);
    double cpu = CPU_BUDGET;
    for (size_t i = 0; i < count; i++) {
        struct group *group = order[i];
        group->inlining = group->copies > gpu   ? INLINE_NOWHERE
                          : group->copies > cpu ? INLINE_ON_GPU
                                                : INLINE_ALWAYS;
        gpu -= group->inlining != INLINE_NOWHERE ? group->copies : 0;
        cpu -= group->inlining == INLINE_ALWAYS ? group->copies : 0;
        if (group->inlining != INLINE_ALWAYS)
            mark_called_checks(group->function);
    }
}

void weight_choose_inlining(bool has_shadows)
{
    size_t count;
    struct site *sites = sites_all(&count);
    functions = allocate(tree_tokens.count * sizeof *functions);
    const struct node *root = count ? sites->function->parent : NULL;
    for (size_t i = 0; root && i < root->count; i++)
        if (tree_declaration(root->children[i]) && tree_declaration(root->children[i])->is_needed)
            find_calls(root->children[i], root->children[i]);

    struct group *groups = allocate(count * sizeof *groups);
    size_t *group_of = allocate(count * sizeof *group_of), group_count = 0, first = 0;
    for (size_t i = 0; i < count; i++) {
        struct context context = context_of(sites[i].node, sites[i].function);
        first = i && sites[i].function != sites[i - 1].function ? group_count : first;
        size_t at = first;
        while (at < group_count && groups[at].depth != context.depth)
            at++;
        if (at == group_count)
            groups[group_count++] = (struct group){sites[i].function, context.depth};
        double cost = has_shadows && context.in_long_kernel ? COST_IN_LONG_KERNEL : 1;
        /* Unrolling makes the indices of private arrays constant, and their checks then fold away. */
        if (can_need_check(&sites[i]))
            groups[at].copies += sites[i].space == CLB_PRIVATE ? 1 : cost * context.copies;
        group_of[i] = at;
        if (has_shadows && is_shared(&sites[i]) && context.copies > MOST_COPIES_WITH_SHADOWS)
            keep_rolled(sites[i].node, sites[i].function);
    }
    spend_budgets(groups, group_count, has_shadows ? GPU_BUDGET_WITH_SHADOWS : GPU_BUDGET);
    for (size_t i = 0; i < count; i++)
        sites[i].inlining = groups[group_of[i]].inlining;
}

bool weight_has_called_checks(const struct node *function)
{
    return record_of(function)->has_called_checks;
}
