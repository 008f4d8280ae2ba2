/* Integers as affine forms, such as 256 * group + local id + 3, and the bounds that follow from facts about
 * them. The arithmetic is exact: a number too large for it counts as having no bound. */
#ifndef PROOF_FORMS_H
#define PROOF_FORMS_H

#include "common/strbuf.h"

#define UNBOUNDED (INT64_C(1) << 60)

/* A `low` of -UNBOUNDED, or a `high` of UNBOUNDED, is no bound. */
struct interval {
    int64_t low, high;
};

enum { FORM_MOST_TERMS = 8 };

/* The sum of its terms, which are in order of symbol, and of some number in `rest`. */
struct form {
    struct interval rest;
    unsigned count;
    struct term {
        int64_t factor;
        unsigned symbol;
    } terms[FORM_MOST_TERMS];
};

/* Says that a form is at most 0. A list of facts is the number of its last, or 0 if it is empty. */
struct fact {
    struct form form;
    unsigned previous;
};

/* The symbols and facts of one proof. A symbol stands for one integer, which never changes. */
struct algebra {
    struct strbuf symbols, facts;
    uint64_t effort; /* about the count of operations on forms so far */
};

static inline int64_t bound_clamped(int64_t value)
{
    return value < -UNBOUNDED ? -UNBOUNDED : value > UNBOUNDED ? UNBOUNDED : value;
}

static inline struct form form_between(int64_t low, int64_t high)
{
    return (struct form){{bound_clamped(low), bound_clamped(high)}};
}

static inline struct form form_constant(int64_t value)
{
    return form_between(value, value);
}

static inline bool form_is_exact(const struct form *form)
{
    return form->rest.low == form->rest.high && form->rest.low > -UNBOUNDED && form->rest.high < UNBOUNDED;
}

static inline bool form_is_constant(const struct form *form)
{
    return !form->count && form_is_exact(form);
}

/* Symbols are numbered from 0. One that can have only one value takes a number too, but gives a constant. */
struct form form_new_symbol(struct algebra *algebra, int64_t low, int64_t high);
/* Puts a new symbol in place of a rest that is not exact, so that facts can speak of it. */
void form_make_exact(struct algebra *algebra, struct form *form);
struct form form_sum(struct algebra *algebra, const struct form *a, int64_t times_a, const struct form *b,
                     int64_t times_b);
struct form form_plus(const struct form *form, int64_t number);
/* The factor of a symbol, or 0. */
int64_t form_factor(const struct form *form, unsigned symbol);

struct interval form_bounds(struct algebra *algebra, const struct form *form, unsigned facts);
bool form_is_within(struct algebra *algebra, const struct form *form, unsigned facts, int64_t low,
                    int64_t high);
/* Bounds for the product of two numbers. */
struct form form_product(struct interval a, struct interval b);

/* Gives the list that also says "form <= 0". */
unsigned facts_add(struct algebra *algebra, unsigned facts, const struct form *form);
const struct fact *facts_last(const struct algebra *algebra, unsigned facts);
/* The part that two lists share. */
unsigned facts_in_common(const struct algebra *algebra, unsigned one, unsigned other);

#endif
