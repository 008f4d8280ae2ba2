#include "rewriter/emit/shadows.h"

#include "rewriter/emit/emit.h"
#include "rewriter/reply.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/jumps.h"
#include "rewriter/sites/site_table.h"

EMBED_FILE(shadows_runtime, "rewriter/runtime/shadows.cl");

/* A pointer argument or a local variable. */
struct object {
    struct node *node;
    int argument;    /* -1 for a variable */
    size_t position; /* among the kernel's children, by which hidden arguments are named */
    bool is_local, is_unused, is_refused;
};

struct kernel {
    struct node *definition;
    struct object *objects;
    size_t object_count;
    bool has_area;
};

static struct kernel *kernels;
static const struct pass **keepers; /* the passes that keep shadows */
static size_t kernel_count, keeper_count;

static void add_variables(struct kernel *kernel, struct node *node)
{
    if (node->kind == CXCursor_VarDecl && type_space(node->type) == CLB_LOCAL && type_size(node->type))
        APPEND(kernel->objects, kernel->object_count, ((struct object){node, -1, .is_local = true}));
    for (size_t i = 0; i < node->count; i++)
        add_variables(kernel, node->children[i]);
}

static void add_arguments(struct kernel *kernel, struct node *function)
{
    int argument = 0;
    for (size_t i = 0; i < function->count; i++) {
        struct node *node = function->children[i];
        if (node->kind == CXCursor_ParmDecl && lvalue_is_pointer(node))
            APPEND(kernel->objects, kernel->object_count,
                   ((struct object){node, argument, i, lvalue_pointee_space(node) == CLB_LOCAL}));
        argument += node->kind == CXCursor_ParmDecl;
    }
}

static bool is_named_in(const struct node *node, const struct node *variable)
{
    bool found = node->kind == CXCursor_DeclRefExpr &&
                 tree_tokens.items[node->first].word == tree_tokens.items[variable->name].word;
    for (size_t i = 0; !found && i < node->count; i++)
        found = is_named_in(node->children[i], variable);
    return found;
}

/* The shadow of local memory brings barriers, and PoCL crashes on a kernel with those and a jump into a loop.
 */
static bool refuses_shadow(const struct node *kernel, const struct node *local)
{
    if (tree_declaration(kernel)->synchronizes || !jumps_enter_loop(kernel))
        return false;
    site_table_add_gap(local->name,
                       "races and unwritten values in the local memory of a kernel that jumps into a loop");
    return true;
}

static struct shadow_need need_of(const struct pass *pass, const struct kernel *kernel,
                                  const struct object *object)
{
    return object->is_unused || object->is_refused ? (struct shadow_need){0}
                                                   : pass->shadow_need(kernel->definition, object->node);
}

static bool wants_area(const struct pass *pass, const struct kernel *kernel)
{
    bool wanted = pass->needs_area && pass->needs_area(kernel->definition);
    for (size_t i = 0; !wanted && i < kernel->object_count; i++)
        wanted = kernel->objects[i].is_local && need_of(pass, kernel, &kernel->objects[i]).cell_bytes;
    return wanted;
}

static void add_kernel(struct node *definition)
{
    struct kernel kernel = {definition};
    add_arguments(&kernel, definition);
    add_variables(&kernel, call_graph_body(definition));
    for (size_t i = 0; i < kernel.object_count; i++) {
        struct object *object = &kernel.objects[i];
        site_table_object(object->node, object->argument);
        if (object->is_local) {
            object->is_unused = !is_named_in(definition, object->node);
            object->is_refused = !object->is_unused && refuses_shadow(definition, object->node);
        }
    }
    for (size_t i = 0; i < keeper_count; i++)
        kernel.has_area |= wants_area(keepers[i], &kernel);
    APPEND(kernels, kernel_count, kernel);
}

void shadows_prepare(struct node *root)
{
    size_t count;
    const struct pass *passes = pass_all(&count);
    for (size_t i = 0; i < count; i++)
        if (passes[i].shadow_need)
            APPEND(keepers, keeper_count, &passes[i]);
    for (size_t i = 0; keeper_count && i < root->count; i++) {
        const struct node *first = tree_declaration(root->children[i]);
        if (first && first->is_kernel && first->definition == root->children[i])
            add_kernel(root->children[i]);
    }
}

static const struct kernel *kernel_of(const struct node *function)
{
    for (size_t i = 0; i < kernel_count; i++)
        if (kernels[i].definition == tree_declaration(function)->definition)
            return &kernels[i];
    return NULL;
}

bool shadows_has_area(struct node *kernel)
{
    return kernel_of(kernel) && kernel_of(kernel)->has_area;
}

bool shadows_any_area(void)
{
    bool found = false;
    for (size_t i = 0; i < kernel_count; i++)
        found |= kernels[i].has_area;
    return found;
}

void shadows_emit_positions(struct strbuf *out)
{
    for (size_t i = 0; i < keeper_count; i++)
        strbuf_printf(out, "#define __CLB_SHADOWS_OF_%d %zu\n", keepers[i]->check, i);
}

void shadows_emit_parameters(struct strbuf *out, struct node *function)
{
    const struct kernel *kernel = kernel_of(function);
    if (!kernel)
        return;
    if (kernel->has_area)
        strbuf_add(out, ", __local clb_u64 *__clb_area, __global char *__clb_spill, clb_u32 __clb_spills");
    for (size_t i = 0; i < keeper_count; i++) {
        int check = keepers[i]->check;
        strbuf_printf(out, ", clb_u64 __clb_setting%d", check);
        for (size_t j = 0; j < kernel->object_count; j++)
            if (!kernel->objects[j].is_local)
                strbuf_printf(out, ", __global char *__clb_cells%d_%zu, clb_u64 __clb_detail%d_%zu", check, j,
                              check, j);
    }
}

/* Gives an entry of the table. The shadows of local memory lie one behind the other: `used` is their sum so
 * far. */
static const char *table_entry(const struct kernel *kernel, const struct pass *pass, size_t index,
                               struct strbuf *used)
{
    const struct object *object = &kernel->objects[index];
    struct shadow_need need = need_of(pass, kernel, object);
    size_t bytes = object->argument < 0 ? type_size(object->node->type) : 0;
    PROTOCOL_ADD(&reply, shadow, .check = pass->check, .argument = object->argument, .bytes = bytes,
                 .shift = need.shift, .cell_bytes = need.cell_bytes, .flags = need.flags,
                 .is_refused = object->is_refused, .kernel = tree_text(kernel->definition->name));
    if (!need.cell_bytes)
        return "__clb_no_shadow(__CLB_NOWHERE)";
    if (!object->is_local)
        return format("__clb_buffer_shadow(__clb_cells%d_%zu, __clb_detail%d_%zu)", pass->check, index,
                      pass->check, index);
    const char *entry =
        format("__clb_local_shadow(__clb, __clb_spills, 0%s, %u)", strbuf_string(used), need.shift);
    strbuf_printf(used, " + CLB_SHADOW_BYTES(%s, %u, %u)",
                  bytes ? format("%zu", bytes) : format("(clb_u32)__clb_size%zu", object->position),
                  need.shift, need.cell_bytes);
    return entry;
}

static void enter_kernel(struct strbuf *out, struct node *function)
{
    const struct kernel *kernel = kernel_of(function);
    if (!kernel)
        return;
    struct strbuf table = {0}, used = {0};
    for (size_t i = 0; i < keeper_count; i++)
        for (size_t j = 0; j < kernel->object_count; j++)
            strbuf_printf(&table, "%s,\n", table_entry(kernel, keepers[i], j, &used));
    if (kernel->has_area)
        strbuf_printf(out,
                      "__clb_open_area(__clb, (__local char *)__clb_area, __clb_spill, __clb_spills, 0%s);\n",
                      strbuf_string(&used));
    else
        strbuf_add(out, "__clb->area = 0;\n");
    strbuf_printf(out, "const struct __clb_shadow __clb_shadows[] = {%s};\n",
                  table.length ? strbuf_string(&table) : "{0}");
    strbuf_printf(out, "__clb_list_shadows(__clb, __clb_shadows, __CLB_SITE(%u), %zu);\n",
                  kernel->object_count ? kernel->objects->node->object - 1 : 0, kernel->object_count);
}

static const char *close_area(struct site *site, struct site_operands operands)
{
    (void)operands;
    return site->kind == SITE_EXIT && shadows_has_area(site->function)
               ? "(!__clb_is_launched || __clb_close_area(__clb))"
               : NULL;
}

const struct pass shadows_pass = {
    .check = PROTOCOL_CHECK_RACES | PROTOCOL_CHECK_UNINITIALIZED,
    .runtime = shadows_runtime,
    .check_site = close_area,
    .state = "__private const struct __clb_shadow *shadows; clb_u32 first_object, object_count; "
             "__local char *area; __global char *spilled; __global clb_u32 *spill_lock;",
    .enter_kernel = enter_kernel,
};
