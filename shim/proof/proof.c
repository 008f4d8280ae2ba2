#include "proof/proof.h"

#include "proof/conflicts.h"
#include "proof/walk.h"

static bool is_below(int64_t number, int64_t end)
{
    return number >= 0 && number < end;
}

static bool has_valid_numbers(const struct protocol_step *step, size_t argument_count)
{
    switch (step->operation) {
    case STEP_ARGUMENT:
        return is_below(step->number, (int64_t)argument_count);
    case STEP_VARIABLE:
    case STEP_FORGET_VARIABLE:
    case STEP_ASSIGN:
        return is_below(step->number, STEPS_MOST_VARIABLES);
    case STEP_OBJECT:
    case STEP_FORGET_OBJECT:
        return is_below(step->number, STEPS_MOST_OBJECTS) &&
               (step->operation != STEP_OBJECT || step->detail < (int64_t)argument_count);
    case STEP_WORK_ITEM:
        return is_below(step->detail, 3);
    case STEP_ACCESS:
        return step->alignment > 0 && step->bytes > 0;
    default:
        return is_below(step->operation, STEP_OPERATION_COUNT);
    }
}

static bool is_tree(const struct protocol_step *step, int64_t room, size_t argument_count, unsigned depth)
{
    if (step->size < 1 || step->size > room || depth > STEPS_DEEPEST || !is_below(step->type + 64, 129) ||
        !is_below(step->bytes, UNBOUNDED) || !has_valid_numbers(step, argument_count))
        return false;
    int count = 0, operation = (int)step->operation;
    for (const struct protocol_step *one = step + 1; one < step_next(step); one = step_next(one), count++)
        if (!is_tree(one, step_next(step) - one, argument_count, depth + 1))
            return false;
    return operation >= STEP_UNKNOWN ||
           count == (operation >= STEP_ASSIGN) + (operation >= STEP_ADD) + (operation >= STEP_CHOICE);
}

bool proof_can_read(const struct protocol_step *steps, size_t count, size_t argument_count)
{
    return is_tree(steps, (int64_t)count, argument_count, 1);
}

uint64_t proof_used_arguments(const struct protocol_step *steps)
{
    uint64_t used = 0;
    for (const struct protocol_step *step = steps; step < step_next(steps); step++)
        used |= step->operation == STEP_ARGUMENT ? UINT64_C(1) << step->number % 64 : 0;
    return used;
}

/* False if the groups are not all of one size, or the numbers are too large. */
static bool add_ids(struct prover *prover)
{
    const struct proof_launch *launch = prover->launch;
    for (unsigned id = 0; id < ID_SYMBOLS; id++) {
        uint64_t global = launch->global[id % 3], local = launch->local[id % 3] ? launch->local[id % 3] : 1;
        if (!global || global % local || (global | launch->offset[id % 3]) >= UNBOUNDED / 2)
            return false;
        prover->ids[id] = form_new_symbol(&prover->algebra, 0,
                                          (int64_t)(id < SYMBOL_GROUP_ID ? local : global / local) - 1);
    }
    return true;
}

bool proof_holds(const struct protocol_step *steps, const struct proof_launch *launch,
                 struct proof_bytes *fills, int64_t *effort)
{
    struct prover prover = {launch, fills, .most_effort = *effort};
    memset(fills, 0, launch->argument_count * sizeof *fills);
    prover.has_failed = !add_ids(&prover);
    walk_kernel(&prover, steps);
    bool holds = !prover_has_failed(&prover) && conflicts_are_impossible(&prover);
    *effort -= (int64_t)prover.algebra.effort;
    strbuf_free(&prover.algebra.symbols);
    strbuf_free(&prover.algebra.facts);
    strbuf_free(&prover.values);
    strbuf_free(&prover.accesses);
    return holds;
}
