#include "rewriter/passes/races.h"

#include "common/race_abi.h"
#include "rewriter/emit/emit.h"
#include "rewriter/emit/provenance.h"
#include "rewriter/passes/race_order.h"
#include "rewriter/passes/race_phases.h"
#include "rewriter/passes/stored_value.h"
#include "rewriter/sites/aliases.h"
#include "rewriter/sites/site_table.h"

enum { FEW_SITES = 24 };

static size_t racing_sites;

static bool is_shared(const struct site *site)
{
    return site->space && site->space != CLB_PRIVATE;
}

/* The logarithm of the largest granule that divides these sizes. */
static unsigned grain_of(size_t sizes)
{
    return __builtin_ctzll(sizes | 1 << CLB_GRANULE_MASK);
}

static struct shadow_need shadow_need(struct node *kernel, struct node *object)
{
    struct aliases_usage usage = aliases_usage(aliases_class(object));
    bool is_local = (object->kind == CXCursor_ParmDecl ? lvalue_pointee_space(object)
                                                       : type_space(object->type)) == CLB_LOCAL;
    return (struct shadow_need){
        grain_of(usage.sizes), !is_local || CLB_MAY_RACE(usage.uses) ? 2 * sizeof(clb_u64) : 0,
        usage.uses | (race_order_of(kernel) & ORDER_BARRIERS ? CLB_MAY_SYNCHRONIZE : 0)};
}

static bool needs_area(struct node *kernel)
{
    return race_order_of(kernel) & ORDER_BARRIERS;
}

static void enter_kernel(struct strbuf *out, struct node *kernel)
{
    unsigned order = race_order_of(kernel);
    if (order & ORDER_COPIES)
        strbuf_add(out, "struct __clb_copy __clb_copies[__CLB_MOST_COPIES];\n");
    strbuf_add(out, "struct __clb_spare __clb_spare;\n");
    strbuf_printf(out, "__clb_begin_races(__clb, __clb_setting%d, %u, %s, &__clb_spare);\n",
                  PROTOCOL_CHECK_RACES, order, order & ORDER_COPIES ? "__clb_copies" : "0");
}

static const char *atomic_deed(const struct site *site)
{
    const char *name = sites_callee(site->node), *word = site->bytes == sizeof(clb_u64) ? "ulong" : "uint";
    const char *space = space_qualifier(lvalue_pointee_space(site->node->children[1]));
    const struct site *expected = sites_at(site->node, 1);
    if (race_order_is_swap(site) && !expected)
        return format("__CLB_SWAP_DEED(%s, %s, __clb_a0, __clb_a1)", word, space);
    if (race_order_is_swap(site) && expected->space == CLB_PRIVATE && site->bytes >= sizeof(clb_u32))
        return format("__CLB_SWAP_DEED(%s, %s, __clb_a0, *(__private %s *)__clb_a1)", word, space, word);
    return starts_with(name, "atomic_load") ? "CLB_ATOMIC_LOAD" : "CLB_ATOMIC";
}

/* OpenCL C 1.2 has no atomic load, so a flag that atomic functions set is read through a volatile pointer. */
static bool may_poll(const struct site *site)
{
    return site->kind == SITE_READ && site->form == FORM_LVALUE &&
           clang_isVolatileQualifiedType(site->type) &&
           aliases_usage(aliases_class_of_site(site)).uses & CLB_MAY_USE_ATOMICS;
}

static const char *read_deed(const struct site *site)
{
    if (!(aliases_usage(aliases_class_of_site(site)).uses & CLB_MAY_USE_ATOMICS))
        return "__CLB_PLAIN_LOAD";
    if (race_order_is_guess(site))
        return "CLB_ATOMIC_LOAD";
    return may_poll(site) ? "(__clb->race_order & __CLB_HAS_FENCES ? CLB_ATOMIC_LOAD : CLB_LOAD)"
                          : "CLB_LOAD";
}

static const char *deed_of(struct site *site)
{
    if (site->kind == SITE_ATOMIC)
        return atomic_deed(site);
    if (site->kind == SITE_READ)
        return read_deed(site);
    if (site->form == FORM_LVALUE && stored_value_is_known(site))
        return format("__clb_deed%u", site_table_number(site));
    if (site->form == FORM_VECTOR_MOVE)
        return stored_value_deed("__clb_a0", site->node->children[1]->type);
    if (site->form == FORM_BYTES && !sites_at(site->node, 1))
        return "__CLB_STORE_OF((uchar)__clb_a1, uchar, 1)";
    return "CLB_UPDATE";
}

static bool may_race_alone(const struct site *site)
{
    return site->form == FORM_GROUP_COPY ||
           (CLB_MAY_RACE(aliases_usage(aliases_class_of_site(site)).uses) && !race_phases_is_safe(site));
}

static const char *inlined_part(const struct site *site)
{
    return !may_race_alone(site)       ? "__CLB_INLINES_NOTHING"
           : racing_sites <= FEW_SITES ? "__CLB_INLINES_ALL"
                                       : "__CLB_INLINES_USUAL_CASES";
}

static const char *check_bytes(struct site *site, const char *origin, const char *address, const char *bytes)
{
    return format("__clb_race%s(__clb, __CLB_SITE(%u), %s, %s, %s, %d, %s, %u, %s)",
                  site->inlining == INLINE_ALWAYS ? "" : "_called", site_table_number(site), deed_of(site),
                  address, origin, site->space, bytes, grain_of(aliases_sizes_of(site)), inlined_part(site));
}

/* One check for each run of lanes. */
static const char *check_lanes(struct site *site, const char *origin, const char *address)
{
    if (site->picks_lane)
        return format("__clb_race_gap(__clb, __CLB_SITE(%u), CLB_GAP_LANE, 0)", site_table_number(site));
    struct strbuf all = {0};
    for (uint64_t rest = site->lanes; rest;) {
        size_t first = __builtin_ctzll(rest), count = 0;
        for (; rest >> first >> count & 1; count++)
            rest ^= UINT64_C(1) << (first + count);
        strbuf_printf(&all, "%s%s",
                      check_bytes(site, origin, format("%s + %zu", address, first * site->lane_bytes),
                                  format("%zu", count * site->lane_bytes)),
                      rest ? " && " : "");
    }
    return strbuf_string(&all);
}

static const char *check_copy(struct site *site, const char *origin, const char *address)
{
    bool is_strided = strstr(sites_callee(site->node), "strided") && site->space != CLB_LOCAL;
    return format("__CLB_ENTER_COPY(__CLB_SITE(%u), %s, %s, %s, %d, __clb_a2, %s, %zu, %u, %zu)",
                  site_table_number(site), site->kind == SITE_READ ? "CLB_COPY_FROM" : "CLB_COPY_TO", address,
                  origin, site->space, is_strided ? "__clb_a3" : "1", site->bytes,
                  grain_of(aliases_sizes_of(site)), aliases_class(site->node));
}

/* Clang evaluates the right side of an assignment first, so its digest is ready for the check. For a struct
 * it starts on the left, and there the check waits for the digest. */
static bool waits_for_digest(const struct site *site)
{
    return site->form == FORM_LVALUE && site->type.kind == CXType_Record && stored_value_is_known(site);
}

static const char *enclose(struct strbuf *out, struct node *node)
{
    struct site *site = stored_value_site(node);
    if (!site)
        return NULL;
    unsigned n = site_table_number(site);
    if (!site->has_deed)
        strbuf_printf(&emit_frame.declarations, "clb_u32 __clb_deed%u = CLB_UPDATE;\n", n);
    if (!site->has_deed && waits_for_digest(site))
        strbuf_printf(&emit_frame.declarations, "struct __clb_waiting __clb_store%u = {0};\n", n);
    site->has_deed = true;
    strbuf_printf(out, "({ __CLB_VALUE_TYPE((%s)) __clb_stored = (",
                  emit_unevaluated(node->parent->children[0]));
    const char *check = !waits_for_digest(site)
                            ? ""
                            : format("if (__clb_store%u.is_due) %s; __clb_store%u.is_due = 0; ", n,
                                     check_bytes(site, format("__clb_store%u.origin", n),
                                                 format("__clb_store%u.address", n), "sizeof __clb_stored"),
                                     n);
    return format("); __clb_deed%u = %s; %s__clb_stored; }) ", n,
                  stored_value_deed("__clb_stored", node->parent->type), check);
}

static const char *check_access(struct site *site, struct site_operands operands)
{
    bool may_race = may_race_alone(site);
    bool through_pointer = site->pointer;
    if (!through_pointer && (!may_race || site->space == CLB_CONSTANT))
        lvalue_root(site->node, &through_pointer);
    if (!may_race && (site->space == CLB_LOCAL || !through_pointer))
        return NULL;
    const char *origin = site->pointer ? provenance_of(site->pointer) : provenance_of_place(site->node);
    if (!origin)
        return NULL;
    if (waits_for_digest(site))
        return format("__clb_await_digest(&__clb_store%u, %s, %s)", site_table_number(site), operands.address,
                      origin);
    const char *check = site->form == FORM_GROUP_COPY ? check_copy(site, origin, operands.address)
                        : site->lanes                 ? check_lanes(site, origin, operands.address)
                                      : check_bytes(site, origin, operands.address, operands.bytes);
    return may_race ? check : format("(__CLB_HAS_NO_ALIASES || %s)", check);
}

static const char *check_barrier(struct site *site)
{
    const char *name = sites_callee(site->node);
    if (strcmp(name, "sub_group_barrier") == 0)
        return "__CLB_SUB_GROUP_BARRIER";
    if (strcmp(name, "wait_group_events") == 0)
        return format("__clb_wait(__clb, %zu)", aliases_class(tree_last_child(site->node)));
    return format("__clb_tick(__clb, __CLB_SITE(%u), __clb_a0, 1)", site_table_number(site));
}

static const char *check_exit(struct site *site)
{
    unsigned order = race_order_of(site->function);
    if (!(order & ORDER_BARRIERS))
        return NULL;
    return format("(!__clb_is_launched || (__CLB_REPORT_FULL_COUNT(__CLB_SITE(%u)), %s))",
                  site_table_number(site), order & ORDER_COPIES ? "__clb_report_copies(__clb)" : "1");
}

static const char *check_site(struct site *site, struct site_operands operands)
{
    if (site->form == FORM_BARRIER)
        return check_barrier(site);
    if (site->form == FORM_EXIT)
        return check_exit(site);
    if (!is_shared(site))
        return NULL;
    const char *check = check_access(site, operands);
    if ((site->kind != SITE_ATOMIC || tree_is_discarded(site->node)) && !may_poll(site))
        return check;
    return format("(%s && __clb_acquire(__clb, %d))", check ? check : "1", site->space);
}

static const char *start_copy(struct site *site)
{
    return format("__clb_tick(__clb, __CLB_SITE(%u), 0, 0)", site_table_number(site));
}

static void prepare(struct node *root, bool will_be_linked)
{
    race_phases_find(root, will_be_linked);
    size_t count;
    for (const struct site *site = sites_all(&count); count--; site++)
        racing_sites += is_shared(site) && may_race_alone(site);
}

EMBED_FILE(races_runtime, "common/race_abi.h" EMBED_NEXT "rewriter/runtime/race_clock.cl" EMBED_NEXT
                          "rewriter/runtime/copies.cl" EMBED_NEXT "rewriter/runtime/races.cl");

const struct pass races_pass = {
    .check = PROTOCOL_CHECK_RACES,
    .runtime = races_runtime,
    .check_site = check_site,
    .start_copy = start_copy,
    .enclose = enclose,
    .state =
        "clb_u64 race_setting, race_shape, group_stamp; "
        "clb_u32 global_count, global_fenced, local_count, local_fenced; "
        "clb_u32 race_order, place, is_alone, is_full, count_shift, last_barrier, stored, acquired; "
        "clb_u32 sub_group_start, sub_group_size, copy_count; __private struct __clb_copy *copies; "
        "clb_u32 split, votes, witness, parting; clb_u64 has_diverged; __private struct __clb_spare *spare;",
    .prepare = prepare,
    .shadow_need = shadow_need,
    .needs_area = needs_area,
    .enter_kernel = enter_kernel,
};
