#include "proof/forms.h"

#include <stdlib.h>

enum { MOST_FACTS_APPLIED = 6 };

/* An upper bound of `times` any number in an interval. */
static int64_t highest_multiple(struct interval interval, int64_t times)
{
    int64_t end = times > 0 ? interval.high : -interval.low, product;
    if (!times || end >= UNBOUNDED)
        return times ? UNBOUNDED : 0;
    if (__builtin_mul_overflow(end, llabs(times), &product))
        return end > 0 ? UNBOUNDED : -UNBOUNDED;
    return bound_clamped(product);
}

static int64_t add_upper_bounds(int64_t a, int64_t b)
{
    return a >= UNBOUNDED || b >= UNBOUNDED ? UNBOUNDED : bound_clamped(a + b);
}

static struct interval add_multiple(struct interval sum, struct interval interval, int64_t times)
{
    return (struct interval){-add_upper_bounds(-sum.low, highest_multiple(interval, -times)),
                             add_upper_bounds(sum.high, highest_multiple(interval, times))};
}

static struct interval interval_of(const struct algebra *algebra, unsigned symbol)
{
    bool is_kept = symbol < algebra->symbols.length / sizeof(struct interval);
    return is_kept ? ((const struct interval *)algebra->symbols.bytes)[symbol]
                   : (struct interval){-UNBOUNDED, UNBOUNDED};
}

struct form form_new_symbol(struct algebra *algebra, int64_t low, int64_t high)
{
    struct form form = form_between(low, high);
    unsigned symbol = algebra->symbols.length / sizeof form.rest;
    strbuf_append(&algebra->symbols, (const char *)&form.rest, sizeof form.rest);
    return form_is_exact(&form) ? form : (struct form){.count = 1, .terms = {{1, symbol}}};
}

void form_make_exact(struct algebra *algebra, struct form *form)
{
    if (form_is_exact(form))
        return;
    if (form->count == FORM_MOST_TERMS)
        *form = (struct form){form_bounds(algebra, form, 0)};
    struct form rest = form_new_symbol(algebra, form->rest.low, form->rest.high);
    form->rest = (struct interval){0, 0};
    *form = form_sum(algebra, form, 1, &rest, 1);
}

struct form form_sum(struct algebra *algebra, const struct form *a, int64_t times_a, const struct form *b,
                     int64_t times_b)
{
    struct form sum = {
        add_multiple(add_multiple((struct interval){0, 0}, a->rest, times_a), b->rest, times_b)};
    algebra->effort++;
    for (unsigned i = 0, j = 0; i < a->count || j < b->count;) {
        bool is_of_a = j == b->count || (i < a->count && a->terms[i].symbol < b->terms[j].symbol);
        unsigned symbol = is_of_a ? a->terms[i].symbol : b->terms[j].symbol;
        int64_t of_a = i < a->count && a->terms[i].symbol == symbol ? a->terms[i++].factor : 0;
        int64_t of_b = is_of_a ? 0 : b->terms[j++].factor, factor;
        if (__builtin_mul_overflow(of_a, times_a, &of_a) || __builtin_mul_overflow(of_b, times_b, &of_b) ||
            __builtin_add_overflow(of_a, of_b, &factor) || factor >= UNBOUNDED || factor <= -UNBOUNDED)
            return form_between(-UNBOUNDED, UNBOUNDED);
        if (factor && sum.count == FORM_MOST_TERMS)
            sum.rest = add_multiple(sum.rest, interval_of(algebra, symbol), factor);
        else if (factor)
            sum.terms[sum.count++] = (struct term){factor, symbol};
    }
    return sum;
}

struct form form_plus(const struct form *form, int64_t number)
{
    struct form sum = *form;
    sum.rest = add_multiple(form->rest, form_constant(number).rest, 1);
    return sum;
}

int64_t form_factor(const struct form *form, unsigned symbol)
{
    for (unsigned i = 0; i < form->count; i++)
        if (form->terms[i].symbol == symbol)
            return form->terms[i].factor;
    return 0;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : llabs(a);
}

static int64_t divided_down(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

/* An upper bound of form / divisor, from the symbols' own intervals. */
struct estimate {
    struct form form;
    int64_t divisor, high;
    unsigned unbounded; /* the parts that `high` leaves out */
};

static struct estimate estimate_of(const struct algebra *algebra, struct form form, int64_t divisor)
{
    struct estimate estimate = {form, divisor};
    for (unsigned i = 0; i <= form.count; i++) {
        int64_t part = i == form.count ? form.rest.high
                                       : highest_multiple(interval_of(algebra, form.terms[i].symbol),
                                                          form.terms[i].factor);
        part = add_upper_bounds(estimate.high, part);
        estimate.unbounded += part >= UNBOUNDED;
        estimate.high = part >= UNBOUNDED ? estimate.high : part;
    }
    estimate.high = divided_down(estimate.high, divisor);
    return estimate;
}

/* Tries to take from a form the multiple of a fact that removes one of its symbols. */
static void apply_fact(struct algebra *algebra, const struct estimate *from, const struct form *fact,
                       struct estimate *best)
{
    algebra->effort++;
    for (unsigned i = 0; i < fact->count; i++) {
        int64_t own = form_factor(&from->form, fact->terms[i].symbol), its = fact->terms[i].factor, divisor;
        if (!own || (own < 0) != (its < 0))
            continue;
        int64_t common = common_divisor(own, its), scale = llabs(its) / common;
        if (__builtin_mul_overflow(from->divisor, scale, &divisor))
            continue;
        struct estimate next =
            estimate_of(algebra, form_sum(algebra, &from->form, scale, fact, -llabs(own) / common), divisor);
        if (next.unbounded < best->unbounded || (next.unbounded == best->unbounded && next.high < best->high))
            *best = next;
    }
}

/* An upper bound of sign * form. It stops looking for a better one at `enough`. */
static int64_t upper_bound(struct algebra *algebra, const struct form *form, int sign, unsigned facts,
                           int64_t enough)
{
    struct estimate best = estimate_of(algebra, sign > 0 ? *form : form_sum(algebra, form, -1, form, 0), 1);
    for (int round = 0; facts && round < MOST_FACTS_APPLIED && (best.unbounded || best.high > enough);
         round++) {
        struct estimate from = best;
        for (unsigned at = facts; at; at = facts_last(algebra, at)->previous)
            apply_fact(algebra, &from, &facts_last(algebra, at)->form, &best);
        if (best.unbounded == from.unbounded && best.high == from.high)
            break;
    }
    return best.unbounded ? UNBOUNDED : best.high;
}

struct interval form_bounds(struct algebra *algebra, const struct form *form, unsigned facts)
{
    if (!form->count)
        return form->rest;
    return (struct interval){-upper_bound(algebra, form, -1, facts, -UNBOUNDED),
                             upper_bound(algebra, form, 1, facts, -UNBOUNDED)};
}

bool form_is_within(struct algebra *algebra, const struct form *form, unsigned facts, int64_t low,
                    int64_t high)
{
    return (high >= UNBOUNDED || upper_bound(algebra, form, 1, facts, high) <= high) &&
           (low <= -UNBOUNDED || upper_bound(algebra, form, -1, facts, -low) <= -low);
}

struct form form_product(struct interval a, struct interval b)
{
    if (b.low <= -UNBOUNDED || b.high >= UNBOUNDED)
        return form_between(-UNBOUNDED, UNBOUNDED);
    struct interval one = add_multiple((struct interval){0, 0}, a, b.low);
    struct interval other = add_multiple((struct interval){0, 0}, a, b.high);
    return form_between(one.low < other.low ? one.low : other.low,
                        one.high > other.high ? one.high : other.high);
}

/* Dividing by the factors' common divisor turns "16 * k <= 999" into "k <= 62", which says more. */
unsigned facts_add(struct algebra *algebra, unsigned facts, const struct form *form)
{
    if (!form->count || form->rest.low <= -UNBOUNDED || form->rest.low >= UNBOUNDED)
        return facts;
    struct fact fact = {*form, facts};
    int64_t divisor = 0;
    for (unsigned i = 0; i < form->count; i++)
        divisor = common_divisor(form->terms[i].factor, divisor);
    for (unsigned i = 0; i < form->count; i++)
        fact.form.terms[i].factor /= divisor;
    fact.form.rest.low = fact.form.rest.high = -divided_down(-form->rest.low, divisor);
    strbuf_append(&algebra->facts, (const char *)&fact, sizeof fact);
    return algebra->facts.cut ? facts : algebra->facts.length / sizeof fact;
}

const struct fact *facts_last(const struct algebra *algebra, unsigned facts)
{
    return (const struct fact *)algebra->facts.bytes + facts - 1;
}

unsigned facts_in_common(const struct algebra *algebra, unsigned one, unsigned other)
{
    while (one != other) {
        unsigned *later = one > other ? &one : &other;
        *later = facts_last(algebra, *later)->previous;
    }
    return one;
}
