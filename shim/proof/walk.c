#include "proof/walk.h"

#include "proof/accesses.h"

#include <stdlib.h>

enum { MOST_ROUNDS = 64, LOCAL_FENCE = 1, PHASE_BITS = 64 };

/* Where the jumps out of the innermost loop or function have gone. */
struct exits {
    struct path *broken, *continued, *returned;
    unsigned loop_jumps, returns;
};

struct walk {
    struct prover *prover;
    struct algebra *algebra;
    struct exits exits;
    unsigned barriers;
};

static struct value run(struct walk *walk, struct path *path, const struct protocol_step *step);

static struct value known(struct form form, bool varies)
{
    return (struct value){form, .varies = varies};
}

static struct value difference(struct walk *walk, struct value a, struct value b, int64_t plus)
{
    if (a.object || b.object)
        return value_unknown(0);
    struct form form = form_sum(walk->algebra, &a.form, 1, &b.form, -1);
    return known(form_plus(&form, plus), a.varies || b.varies);
}

static void split_on_equality(struct walk *walk, struct path *path, struct value a, struct value b,
                              struct path *otherwise)
{
    struct value above = difference(walk, a, b, 0), below = difference(walk, b, a, 0);
    path_split(walk->prover, path, &above, otherwise);
    path_split(walk->prover, path, &below, otherwise);
}

/* Leaves in `path` the case that a condition is `wanted`, and joins the other to `otherwise`. */
static void test(struct walk *walk, struct path *path, const struct protocol_step *step, bool wanted,
                 struct path *otherwise)
{
    const struct protocol_step *first = step + 1;
    while (step->operation == STEP_NOT ||
           (step->operation == STEP_LAST && step->size > 1 && step->size == first->size + 1)) {
        wanted ^= step->operation == STEP_NOT;
        step = first++;
    }
    bool is_comparison = step->operation >= STEP_AT_MOST && step->operation <= STEP_EQUAL;
    /* The case that takes every test to pass. */
    bool narrow_case = is_comparison || step->operation == STEP_AND;
    struct path rest = {0};
    if (step->operation == STEP_AND || step->operation == STEP_OR) {
        test(walk, path, first, narrow_case, &rest);
        test(walk, path, step_next(first), narrow_case, &rest);
    } else {
        struct value a = run(walk, path, is_comparison ? first : step);
        struct value b = is_comparison ? run(walk, path, step_next(first)) : known(form_constant(0), false);
        struct value excess = step->operation == STEP_AT_MOST ? difference(walk, a, b, step->number)
                                                              : difference(walk, b, a, -step->number);
        if (step->operation == STEP_AT_MOST || step->operation == STEP_AT_LEAST)
            path_split(walk->prover, path, &excess, &rest);
        else
            split_on_equality(walk, path, a, b, &rest);
    }
    path_join(walk->prover, otherwise, wanted == narrow_case ? &rest : path);
    if (wanted != narrow_case)
        *path = rest;
}

/* With no branches, it gives the truth of the condition. */
static struct value choose(struct walk *walk, struct path *path, const struct protocol_step *condition,
                           const struct protocol_step *branches)
{
    struct path before = *path, other = {0};
    struct exits exits = walk->exits;
    test(walk, path, condition, true, &other);
    struct value a = branches ? run(walk, path, branches) : known(form_constant(1), false);
    struct value b = branches ? run(walk, &other, step_next(branches)) : known(form_constant(0), false);
    struct value either = !other.is_reached   ? a
                          : !path->is_reached ? b
                                              : value_either(walk->algebra, &a, path->facts, &b, other.facts);
    either.varies |= path->is_reached && other.is_reached && (path->is_partial || other.is_partial);
    path_join(walk->prover, path, &other);
    if (exits.loop_jumps == walk->exits.loop_jumps && exits.returns == walk->exits.returns)
        path_rejoin(path, &before);
    return either;
}

static void run_round(struct walk *walk, struct path *path, const struct protocol_step *loop)
{
    const struct protocol_step *condition = loop + 1, *body = step_next(condition);
    struct path continued = {0}, *outer = walk->exits.continued;
    walk->exits.continued = &continued;
    if (!loop->number)
        test(walk, path, condition, true, walk->exits.broken);
    run(walk, path, body);
    path_join(walk->prover, path, &continued);
    run(walk, path, step_next(body));
    if (loop->number)
        test(walk, path, condition, true, walk->exits.broken);
    walk->exits.continued = outer;
}

/* Whether its counter is halved or doubled, as in a reduction, or it is "do { } while (0)". */
static bool has_few_rounds(const struct protocol_step *loop)
{
    const struct protocol_step *condition = loop + 1;
    for (const struct protocol_step *step = condition; step < step_next(loop); step++) {
        if (step->operation != STEP_ASSIGN || !step_contains(condition, STEP_VARIABLE, step->number))
            continue;
        const struct protocol_step *value = step + 1 + (step[1].operation == STEP_CAST);
        if (value->operation >= STEP_MULTIPLY && value->operation <= STEP_SHIFT_RIGHT &&
            value->operation != STEP_REMAINDER && step_contains(value, STEP_VARIABLE, step->number))
            return true;
    }
    return condition->operation == STEP_CONSTANT && !condition->number;
}

/* A variable that a loop assigns. It is either a counter, with a constant stride, or may be anything. */
struct changed {
    uint16_t variable;
    int8_t type;
    bool is_counter;
    int64_t stride;
};

struct loop {
    const struct protocol_step *step;
    struct path entry;
    unsigned count;
    struct changed changed[STEPS_MOST_VARIABLES];
};

static void find_changed(struct loop *loop)
{
    bool is_listed[STEPS_MOST_VARIABLES] = {0};
    for (const struct protocol_step *step = loop->step; step < step_next(loop->step); step++) {
        bool assigns = step->operation == STEP_ASSIGN, forgets = step->operation == STEP_FORGET_VARIABLE;
        /* What the loop declares may have the number of a variable that has gone. */
        if (forgets)
            loop->entry.variables[step->number] = 0;
        if ((assigns || forgets) && !is_listed[step->number] && loop->entry.variables[step->number])
            loop->changed[loop->count++] = (struct changed){step->number, (int8_t)step->type, true};
        if (assigns || forgets)
            is_listed[step->number] = true;
    }
}

/* Compares the variables before and after a round. The first round sets the strides. */
static bool keeps_strides(struct walk *walk, struct loop *loop, const struct path *start,
                          const struct path *end, bool is_first)
{
    bool all_keep = true;
    for (struct changed *one = loop->changed; end->is_reached && one < loop->changed + loop->count; one++) {
        if (!one->is_counter)
            continue;
        struct value before = path_read(walk->prover, start, one->variable);
        struct value after = path_read(walk->prover, end, one->variable);
        struct form stride = form_sum(walk->algebra, &after.form, 1, &before.form, -1);
        one->stride = is_first ? stride.rest.low : one->stride;
        one->is_counter = form_is_constant(&stride) && stride.rest.low == one->stride &&
                          before.object == after.object && before.varies >= after.varies;
        all_keep &= one->is_counter;
    }
    return all_keep;
}

/* The start of any round. Like every value, a counter is within its type there. */
static struct path enter_any_round(struct walk *walk, const struct loop *loop)
{
    struct path path = loop->entry;
    struct form round = form_new_symbol(walk->algebra, 0, UNBOUNDED);
    for (const struct changed *one = loop->changed; one < loop->changed + loop->count; one++) {
        struct value value =
            one->is_counter ? path_read(walk->prover, &path, one->variable) : value_unknown(one->type);
        value.form = form_sum(walk->algebra, &value.form, 1, &round, one->is_counter ? one->stride : 0);
        value = path_assign(walk->prover, &path, one->variable, value);
        struct interval limits = value_limits(one->type);
        struct form limit = form_constant(one->stride > 0 ? limits.high : limits.low);
        int sign = one->stride > 0 ? 1 : -1;
        struct form excess = form_sum(walk->algebra, &value.form, sign, &limit, -sign);
        if (one->is_counter && one->stride)
            path.facts = facts_add(walk->algebra, path.facts, &excess);
    }
    return path;
}

/* The first round suggests the strides, and a round in general has to bear them out. Where a barrier makes
 * the end of one round and the start of the next one phase, a second follows the first. */
static void run_all_rounds(struct walk *walk, struct loop *loop)
{
    size_t recorded = walk->prover->accesses.length;
    struct path path = loop->entry, start;
    run_round(walk, &path, loop->step);
    if (!path.is_reached)
        return;
    keeps_strides(walk, loop, &loop->entry, &path, true);
    do {
        walk->prover->accesses.length = recorded;
        walk->exits.broken->is_reached = false;
        path = start = enter_any_round(walk, loop);
        run_round(walk, &path, loop->step);
    } while (!prover_has_failed(walk->prover) && !keeps_strides(walk, loop, &start, &path, false));
    if (!path.is_reached || !step_contains(loop->step, STEP_BARRIER, -1))
        return;
    start = enter_any_round(walk, loop);
    start.phases = path.phases;
    start.is_partial = path.is_partial;
    run_round(walk, &start, loop->step);
}

static void run_loop(struct walk *walk, struct path *path, const struct protocol_step *step)
{
    struct path before = *path, broken = {0};
    struct exits outer = walk->exits;
    struct loop loop = {step, *path};
    walk->exits.broken = &broken;
    walk->algebra->effort += step->size / 8;
    find_changed(&loop);
    if (has_few_rounds(step)) {
        for (int round = 0; round < MOST_ROUNDS && path->is_reached; round++)
            run_round(walk, path, step);
        walk->prover->has_failed |= path->is_reached;
    } else {
        loop.entry.is_exact = false;
        run_all_rounds(walk, &loop);
    }
    *path = broken;
    path_mark_varying(walk->prover, path, &before);
    if (outer.returns == walk->exits.returns) {
        path_rejoin(path, &before);
    } else {
        path->is_partial = true;
        path->is_exact = false;
    }
    outer.returns = walk->exits.returns;
    walk->exits = outer;
}

static void run_call(struct walk *walk, struct path *path, const struct protocol_step *body)
{
    struct path before = *path, returned = {0};
    struct exits outer = walk->exits;
    walk->exits = (struct exits){.returned = &returned};
    run(walk, path, body);
    walk->exits = outer;
    path_join(walk->prover, path, &returned);
    path_mark_varying(walk->prover, path, &before);
    path_rejoin(path, &before);
}

static void jump(struct walk *walk, struct path *path, struct path *target, unsigned *count)
{
    walk->prover->has_failed |= !target;
    if (target)
        path_join(walk->prover, target, path);
    path->is_reached = false;
    ++*count;
}

static void pass_barrier(struct walk *walk, struct path *path, int64_t fences)
{
    if (path->is_partial) {
        walk->prover->has_failed |= walk->prover->launch->checks & PROTOCOL_CHECK_RACES;
    } else if (fences & LOCAL_FENCE) {
        path->phases = UINT64_C(1) << ++walk->barriers % PHASE_BITS;
        path->written |= path->filled;
    }
}

static struct value query(struct walk *walk, const struct protocol_step *step)
{
    const struct prover *prover = walk->prover;
    size_t dimension = step->detail;
    int64_t global = (int64_t)prover->launch->global[dimension],
            local = (int64_t)prover->launch->local[dimension];
    int64_t offset = (int64_t)prover->launch->offset[dimension];
    const struct form *local_id = &prover->ids[SYMBOL_LOCAL_ID + dimension];
    const struct form *group_id = &prover->ids[SYMBOL_GROUP_ID + dimension];
    struct form id = form_sum(walk->algebra, local_id, 1, group_id, local ? local : 1);
    switch (step->number) {
    case QUERY_GLOBAL_ID:
        return known(form_plus(&id, offset), local != 1);
    case QUERY_LOCAL_ID:
        return known(local ? *local_id : form_between(0, global - 1), local != 1);
    case QUERY_GROUP_ID:
        return known(local ? *group_id : form_between(0, global - 1), false);
    case QUERY_LOCAL_SIZE:
        return known(local ? form_constant(local) : form_between(1, global), false);
    case QUERY_GROUP_COUNT:
        return known(local ? form_constant(global / local) : form_between(1, global), false);
    default:
        return known(form_constant(step->number == QUERY_GLOBAL_SIZE ? global : offset), false);
    }
}

static struct value read_argument(struct walk *walk, const struct protocol_step *step)
{
    const struct proof_argument *argument = &walk->prover->launch->arguments[step->number];
    uint64_t bits = llabs(step->type), sign = step->type < 0 ? UINT64_C(1) << (bits - 1) : 0;
    int64_t value = (int64_t)((argument->value ^ sign) - sign);
    walk->prover->has_failed |= argument->bytes * 8 != bits;
    return known(form_constant(value < 0 && !sign ? UNBOUNDED : value), false);
}

static struct value run_leaf(struct walk *walk, struct path *path, const struct protocol_step *step)
{
    struct exits *exits = &walk->exits;
    switch (step->operation) {
    case STEP_CONSTANT:
        return known(form_constant(step->number), false);
    case STEP_ARGUMENT:
        return read_argument(walk, step);
    case STEP_VARIABLE:
        return path_read(walk->prover, path, step->number);
    case STEP_WORK_ITEM:
        return value_cast(walk->algebra, 0, query(walk, step), step->type);
    case STEP_OBJECT:
        walk->prover->objects[step->number] = step;
        return (struct value){.object = step->number + 1};
    case STEP_FORGET_VARIABLE:
        path->variables[step->number] = 0;
        break;
    case STEP_FORGET_OBJECT:
        path->written &= ~(UINT64_C(1) << step->number);
        break;
    case STEP_BARRIER:
        pass_barrier(walk, path, step->number);
        break;
    case STEP_RETURN:
        jump(walk, path, exits->returned, &exits->returns);
        break;
    default:
        jump(walk, path, step->operation == STEP_BREAK ? exits->broken : exits->continued,
             &exits->loop_jumps);
    }
    return value_unknown(0);
}

/* For the steps that take the values of all their operands, of which they have one or two. */
static struct value run_operator(struct walk *walk, struct path *path, const struct protocol_step *step)
{
    struct value a = run(walk, path, step + 1);
    struct value b = step->operation >= STEP_ADD ? run(walk, path, step_next(step + 1)) : a;
    if (!path->is_reached)
        return a;
    switch (step->operation) {
    case STEP_ASSIGN:
        return path_assign(walk->prover, path, step->number, a);
    case STEP_CAST:
        return value_cast(walk->algebra, path->facts, a, step->type);
    case STEP_ROW:
        walk->prover->has_failed |= !form_is_within(walk->algebra, &a.form, path->facts, 0, step->number - 1);
        return a;
    case STEP_ACCESS:
        accesses_judge(walk->prover, path, step, &a);
        return value_unknown(step->type);
    case STEP_FIRST:
        return a;
    default:
        return value_compute(walk->algebra, path->facts, step, a, b);
    }
}

static struct value run(struct walk *walk, struct path *path, const struct protocol_step *step)
{
    enum step_operation operation = step->operation;
    struct value value = value_unknown(step->type);
    walk->algebra->effort++;
    if (!path->is_reached || prover_has_failed(walk->prover))
        return value;
    if (operation < STEP_ASSIGN)
        return run_leaf(walk, path, step);
    if (operation == STEP_NOT || (operation >= STEP_AT_MOST && operation <= STEP_OR))
        return choose(walk, path, step, NULL);
    if (operation == STEP_CHOICE)
        return choose(walk, path, step + 1, step_next(step + 1));
    if (operation == STEP_LOOP) {
        run_loop(walk, path, step);
    } else if (operation == STEP_CALL) {
        run_call(walk, path, step + 1);
    } else if (operation < STEP_UNKNOWN) {
        return run_operator(walk, path, step);
    } else {
        for (const struct protocol_step *one = step + 1; one < step_next(step); one = step_next(one))
            value = run(walk, path, one);
    }
    return operation == STEP_LAST ? value : value_unknown(step->type);
}

void walk_kernel(struct prover *prover, const struct protocol_step *steps)
{
    struct walk walk = {prover, &prover->algebra};
    struct path path = {.is_reached = true, .is_exact = true, .phases = 1};
    run(&walk, &path, steps);
}
