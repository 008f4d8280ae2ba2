#include "rewriter/passes/divergence.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/provenance.h"
#include "rewriter/passes/meetings.h"
#include "rewriter/passes/race_order.h"
#include "rewriter/passes/uniform.h"
#include "rewriter/sites/jumps.h"
#include "rewriter/sites/site_table.h"

EMBED_FILE(divergence_runtime, "rewriter/runtime/divergence.cl");

static void prepare(struct node *root, bool will_be_linked)
{
    uniform_find(root, will_be_linked);
    meetings_plan(root, will_be_linked);
}

/* OpenCL C for the site by which a report names a meeting or a condition. */
static const char *site_of(const struct node *node)
{
    static struct site **made; /* by the first token */
    if (!node)
        return "__CLB_NO_SITE";
    made = made ? made : allocate(tree_tokens.count * sizeof *made);
    struct site **site = &made[node->first];
    if (!*site || (*site)->node != node) {
        *site = allocate(sizeof **site);
        **site = (struct site){SITE_BARRIER, FORM_BARRIER, (struct node *)node,
                               (struct node *)tree_jump_target(node, CXCursor_ReturnStmt), node->first};
    }
    return format("__CLB_SITE(%u)", site_table_number(*site));
}

static const char *vote(const struct choice *choice, const struct node *place, const char *value)
{
    return choice->votes
               ? format("__clb_vote(__clb, %d, %s, %s)", choice->may_be_split, site_of(place), value)
               : value;
}

/* `value` is 0 or 1. */
static const char *choose(const struct choice *choice, const struct node *place, const char *value)
{
    return format("__clb_choose(__clb, %s, %s, %s)", vote(choice, place, value), site_of(choice->meeting[0]),
                  site_of(choice->meeting[1]));
}

static bool is_free(const struct plan *plan, long long value)
{
    long long taken;
    for (size_t i = 0; i < plan->entry_count; i++)
        if (plan->entries[i].label->kind == CXCursor_CaseStmt &&
            tree_constant(plan->entries[i].label->children[0], &taken) && taken == value)
            return false;
    return true;
}

/* The value of a case that is added to a switch, and does nothing. The value after it has no case either. */
static long long spare_case(const struct plan *plan)
{
    long long value = 0;
    while (!is_free(plan, value) || !is_free(plan, value + 1))
        value++;
    return value;
}

static const char *close_switch_value(const struct node *value)
{
    const struct plan *plan = meetings_at(value);
    struct strbuf statement = {0}, meeting = {0};
    struct entry other = {.statement = tree_last_child(value->parent)->count};
    for (const struct entry *entry = plan->entries; entry < plan->entries + plan->entry_count; entry++) {
        if (entry->label->kind == CXCursor_DefaultStmt) {
            other = *entry;
            continue;
        }
        const char *test = format("__clb_case == (%s) ?", emit_unevaluated(entry->label->children[0]));
        strbuf_printf(&statement, "%s %zu : ", test, entry->statement);
        strbuf_printf(&meeting, "%s %s : ", test, site_of(entry->meeting));
    }
    strbuf_printf(&statement, "%zu", other.statement);
    strbuf_add(&meeting, site_of(other.meeting));
    long long spare = spare_case(plan);
    return format(
        "); (void)(%s); __clb_must_escape(__clb, %s) ? %lld : __clb_case + (__clb_case == %lld); }) ",
        vote(&plan->condition, value, strbuf_string(&statement)), strbuf_string(&meeting), spare, spare);
}

/* The value of __clb_way from a break to the condition of a loop that is left there. No jump has that token.
 */
enum { WAY_OF_BREAK = 1 };

static bool is_left_at_condition(const struct node *loop)
{
    return meetings_at(loop) && meetings_at(loop)->is_left_at_condition;
}

static const char *enclose_condition(struct strbuf *out, const struct node *node)
{
    if (meetings_at(node)->entry_count) {
        strbuf_add(out, "({ __auto_type __clb_case = +(");
        return close_switch_value(node);
    }
    bool is_exit = is_left_at_condition(node->parent);
    strbuf_printf(out, "({ clb_u32 __clb_holds = %s(", is_exit ? "!__clb_way && " : "!!");
    return format("); %s%s; }) ",
                  is_exit ? format("__clb_way = __clb_way == %d ? 0 : __clb_way; ", WAY_OF_BREAK) : "",
                  choose(&meetings_at(node)->condition, node, "__clb_holds"));
}

static const char *enclose_expression(struct strbuf *out, const struct node *node)
{
    bool has_value = node->type.kind != CXType_Void;
    strbuf_printf(out, "({ clb_u32 __clb_was = __clb->split; %s(",
                  has_value ? "__auto_type __clb_made = " : "");
    return format("); __clb->split = __clb_was; %s}) ", has_value ? "__clb_made; " : "");
}

static const char *label_of(const struct node *statement)
{
    return format("__clb_gather%zu_%zu", statement->first, statement->last);
}

/* libclang's range stops short of a closing semicolon, which must not part an "if" from its "else". */
static const char *enclose_statement(struct strbuf *out, const struct node *statement, const char *start,
                                     const char *end)
{
    bool is_open = tree_ends_before_semicolon(statement);
    strbuf_printf(out, "%s{ %s", is_open ? "if (1) " : "", start);
    return format("; %s }%s ", end, is_open ? " else" : "");
}

/* A jump is known by its token, which is never 0. */
static const char *enclose_jump(struct strbuf *out, const struct node *jump)
{
    return enclose_statement(out, jump,
                             format("__clb_way = %zu; goto %s; __clb_back%zu: __clb_way = 0; ", jump->first,
                                    label_of(meetings_gatherer(jump, jump->parent)), jump->first),
                             "");
}

/* What follows the label at the end of a statement. */
struct gathering {
    struct strbuf before, after;
    const struct node *escape; /* a jump that leaves */
};

static void add_jumps(struct gathering *gathering, const struct node *node, struct node *statement)
{
    if (jumps_is_jump(node) && jumps_leaves(node, statement)) {
        const struct node *next = meetings_gatherer(node, statement->parent);
        if (meetings_stays(node, statement))
            strbuf_printf(&gathering->before, "__clb_way = __clb_way == %zu ? 0 : __clb_way; ", node->first);
        else if (is_left_at_condition(statement->parent) && jumps_target(node) == statement->parent)
            strbuf_printf(&gathering->after, "__clb_way = __clb_way == %zu ? %d : __clb_way; ", node->first,
                          WAY_OF_BREAK);
        else if (!is_left_at_condition(statement->parent))
            strbuf_printf(&gathering->after, "if (__clb_way == %zu) goto %s; ", node->first,
                          next ? label_of(next) : format("__clb_back%zu", node->first));
        gathering->escape = gathering->escape || meetings_stays(node, statement) ? gathering->escape : node;
    }
    for (size_t i = 0; i < node->count; i++)
        add_jumps(gathering, node->children[i], statement);
}

/* The condition that is nearest to a jump says most about it. */
static const struct node *reason_for(const struct node *jump, const struct node *statement)
{
    const struct node *node = jump;
    while (node != statement && !(jumps_condition(node) && !uniform_value(jumps_condition(node))))
        node = node->parent;
    return jumps_condition(node) ? jumps_condition(node) : jump;
}

static const char *enclose_gatherer(struct strbuf *out, struct node *statement)
{
    const struct plan *plan = meetings_at(statement);
    struct gathering gathering = {0};
    struct strbuf start = {0}, end = {0};
    add_jumps(&gathering, statement, statement);
    if (plan->label) {
        strbuf_printf(&emit_frame.declarations, "clb_u32 __clb_was%zu = __clb->split;\n", plan->label->first);
        strbuf_printf(&start, "__clb_was%zu = __clb->split; ", plan->label->first);
    }
    strbuf_printf(&end, "%s:; __CLB_JOIN %s", label_of(statement), strbuf_string(&gathering.before));
    if (plan->ends_split) {
        strbuf_add(&start, "clb_u32 __clb_was = __clb->split; ");
        strbuf_add(&end, "__clb->split = __clb_was; ");
    }
    if (plan->staying.votes || plan->staying.may_be_split)
        strbuf_printf(&end, "__clb_way = %s || __clb_way ? __clb_way : %zu; ",
                      choose(&plan->staying, reason_for(gathering.escape, statement), "!__clb_way"),
                      gathering.escape->first);
    strbuf_add(&end, strbuf_string(&gathering.after));
    return enclose_statement(out, statement, strbuf_string(&start), strbuf_string(&end));
}

static bool is_steered(const struct node *condition)
{
    return meetings_at(condition) &&
           (meetings_at(condition)->condition.votes || meetings_at(condition)->condition.may_be_split);
}

static const char *enclose(struct strbuf *out, struct node *node)
{
    const struct node *parent = node->parent, *outer = parent->parent;
    if (meetings_at(parent) && meetings_at(parent)->is_meeting_point)
        strbuf_printf(out, "__clb->split = __clb_was%zu; ", parent->first);
    if (outer && outer->kind == CXCursor_SwitchStmt && parent == tree_last_child(outer) &&
        node == parent->children[0] && is_steered(outer->children[0]))
        strbuf_printf(out, "case %lld: break; ", spare_case(meetings_at(outer->children[0])));
    if (node->gathered_by)
        return enclose_jump(out, node);
    if (meetings_gathers(node))
        return enclose_gatherer(out, node);
    const char *of_condition = is_steered(node) ? enclose_condition(out, node) : "";
    if (is_left_at_condition(parent) && node == jumps_last_clause(parent)) {
        strbuf_add(out, "__clb_way ? (void)0 : (void)(");
        of_condition = ") ";
    }
    const char *of_split =
        meetings_at(node) && meetings_at(node)->ends_split ? enclose_expression(out, node) : "";
    return *of_condition || *of_split ? format("%s%s", of_split, of_condition) : NULL;
}

static void enter_function(struct strbuf *out, struct node *function)
{
    if (meetings_at(function) && meetings_at(function)->is_unchecked)
        strbuf_printf(out, "__clb_lose_track(__clb, %s);\n", site_of(tree_last_child(function)));
    else if (meetings_at(function))
        strbuf_add(out, "clb_u32 __clb_way = 0;\n");
}

/* The address of a private list of events differs between work-items, so its place in its object is used. */
static const char *compare_arguments(struct site *site)
{
    struct node *call = site->node;
    bool is_wait = site->form == FORM_BARRIER;
    const char *digest = NULL;
    for (size_t i = 1; i < call->count - !is_wait; i++) {
        if (uniform_value(call->children[i]))
            continue;
        const char *value = format("(size_t)__clb_a%zu", i - 1);
        if (is_wait && i == 2)
            value = format("%s - (%s).base + ((clb_u64)(%s).id << 32)", value,
                           provenance_of(call->children[i]), provenance_of(call->children[i]));
        digest = format("(%s) * 1000003ul + (%s)", digest ? digest : "0", value);
    }
    return digest ? format("__clb_compare_arguments(__clb, %d, %s, %s)", meetings_at(call)->may_be_split,
                           site_of(call), digest)
                  : NULL;
}

static const char *check_site(struct site *site, struct site_operands operands)
{
    (void)operands;
    if (site->form == FORM_EXIT && meetings_at(site->function))
        return "(!__clb_is_launched || __clb_report_divergence(__clb))";
    if (site->form != FORM_BARRIER || !meetings_at(site->node))
        return NULL;
    if (strcmp(sites_callee(site->node), "wait_group_events") == 0)
        return compare_arguments(site);
    return meetings_at(site->node)->may_be_split ? format("__clb_meet(__clb, %s)", site_of(site->node))
                                                 : NULL;
}

const struct pass divergence_pass = {
    .check = PROTOCOL_CHECK_RACES,
    .runtime = divergence_runtime,
    .check_site = check_site,
    .start_copy = compare_arguments,
    .enclose = enclose,
    .prepare = prepare,
    .enter_function = enter_function,
};
