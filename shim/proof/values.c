#include "proof/values.h"

#include <stdlib.h>

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

struct interval value_limits(int64_t type)
{
    int64_t bits = llabs(type) - (type < 0),
            high = !type || bits >= 60 ? UNBOUNDED : (INT64_C(1) << bits) - 1;
    return (struct interval){type > 0 ? 0 : high == UNBOUNDED ? -UNBOUNDED : -high - 1, high};
}

struct value value_unknown(int64_t type)
{
    return (struct value){{value_limits(type)}, .varies = true};
}

static bool fits(struct algebra *algebra, unsigned facts, const struct form *form, int64_t type)
{
    struct interval limits = value_limits(type);
    return form_is_within(algebra, form, facts, greatest(limits.low, 1 - UNBOUNDED),
                          least(limits.high, UNBOUNDED - 1));
}

struct value value_cast(struct algebra *algebra, unsigned facts, struct value value, int64_t type)
{
    if (value.object || !fits(algebra, facts, &value.form, type))
        value = (struct value){{value_limits(type)}, .varies = value.varies};
    return value;
}

static struct form multiply(struct algebra *algebra, unsigned facts, struct form a, struct form b)
{
    if (form_is_constant(&a) && !form_is_constant(&b))
        return multiply(algebra, facts, b, a);
    if (!form_is_constant(&b))
        return form_product(form_bounds(algebra, &a, facts), form_bounds(algebra, &b, facts));
    /* So that the product is known to be a multiple. */
    form_make_exact(algebra, &a);
    return form_sum(algebra, &a, b.rest.low, &a, 0);
}

/* Only for operands that cannot be negative. */
static struct form divide(struct interval a, struct interval b, bool gives_remainder)
{
    if (a.low < 0 || b.low <= 0 || b.high >= UNBOUNDED)
        return form_between(-UNBOUNDED, UNBOUNDED);
    if (gives_remainder)
        return a.low == a.high && b.low == b.high && a.high < UNBOUNDED
                   ? form_constant(a.low % b.low)
                   : form_between(0, least(a.high, b.high - 1));
    return form_between(a.low / b.high, a.high < UNBOUNDED ? a.high / b.low : UNBOUNDED);
}

static struct form mask(struct interval a, struct interval b)
{
    if (a.low == a.high && b.low == b.high && llabs(a.low) < UNBOUNDED && llabs(b.low) < UNBOUNDED)
        return form_constant(a.low & b.low);
    if (a.low < 0 && b.low < 0)
        return form_between(-UNBOUNDED, UNBOUNDED);
    return form_between(0, least(a.low < 0 ? UNBOUNDED : a.high, b.low < 0 ? UNBOUNDED : b.high));
}

static struct form choose(struct algebra *algebra, unsigned facts, struct form a, struct form b,
                          bool wants_least)
{
    struct form difference = form_sum(algebra, &a, 1, &b, -1);
    struct interval apart = form_bounds(algebra, &difference, facts);
    if (apart.high <= 0 || apart.low >= 0)
        return (apart.high <= 0) == wants_least ? a : b;
    struct interval one = form_bounds(algebra, &a, facts), other = form_bounds(algebra, &b, facts);
    return wants_least ? form_between(least(one.low, other.low), least(one.high, other.high))
                       : form_between(greatest(one.low, other.low), greatest(one.high, other.high));
}

static struct form compute(struct algebra *algebra, unsigned facts, const struct protocol_step *step,
                           struct form a, struct form b)
{
    enum step_operation operation = step->operation;
    const struct form anything = form_between(-UNBOUNDED, UNBOUNDED);
    if (operation == STEP_SHIFT_LEFT || operation == STEP_SHIFT_RIGHT) {
        if (!form_is_constant(&b) || b.rest.low < 0 || b.rest.low >= least(llabs(step->type), 60))
            return anything;
        b = form_constant(INT64_C(1) << b.rest.low);
    }
    int narrow = step->type < 0 ? -24 : 24;
    switch (operation) {
    case STEP_ADD:
    case STEP_SUBTRACT:
        return form_sum(algebra, &a, 1, &b, operation == STEP_ADD ? 1 : -1);
    case STEP_MULTIPLY_24:
        return fits(algebra, facts, &a, narrow) && fits(algebra, facts, &b, narrow)
                   ? multiply(algebra, facts, a, b)
                   : anything;
    case STEP_MULTIPLY:
    case STEP_SHIFT_LEFT:
        return multiply(algebra, facts, a, b);
    case STEP_LEAST:
    case STEP_GREATEST:
        return choose(algebra, facts, a, b, operation == STEP_LEAST);
    case STEP_MASK:
        return mask(form_bounds(algebra, &a, facts), form_bounds(algebra, &b, facts));
    default:
        break;
    }
    /* Programs divide by sizes that are often 1, and wrap indices that are often in range. */
    struct interval dividend = form_bounds(algebra, &a, facts), divisor = form_bounds(algebra, &b, facts);
    bool is_same =
        operation == STEP_REMAINDER ? dividend.high < divisor.low : divisor.low == 1 && divisor.high == 1;
    return is_same && dividend.low >= 0 ? a : divide(dividend, divisor, operation == STEP_REMAINDER);
}

struct value value_compute(struct algebra *algebra, unsigned facts, const struct protocol_step *step,
                           struct value a, struct value b)
{
    struct value result = {.varies = a.varies || b.varies};
    if (b.object || (step->operation == STEP_OFFSET) != (a.object != 0))
        return value_unknown(step->type);
    if (step->operation != STEP_OFFSET) {
        result.form = compute(algebra, facts, step, a.form, b.form);
        return value_cast(algebra, facts, result, step->type);
    }
    struct form bytes = multiply(algebra, facts, b.form, form_constant(step->number));
    result.form = form_sum(algebra, &a.form, 1, &bytes, 1);
    result.object = a.object;
    return result;
}

struct value value_either(struct algebra *algebra, const struct value *a, unsigned facts_of_a,
                          const struct value *b, unsigned facts_of_b)
{
    if (a->object != b->object)
        return value_unknown(0);
    struct value either = {a->form, a->object, a->varies || b->varies};
    struct form difference = form_sum(algebra, &a->form, 1, &b->form, -1);
    if (form_is_constant(&difference) && !difference.rest.low)
        return either;
    struct interval one = form_bounds(algebra, &a->form, facts_of_a);
    struct interval other = form_bounds(algebra, &b->form, facts_of_b);
    either.form = form_between(least(one.low, other.low), greatest(one.high, other.high));
    return either;
}
