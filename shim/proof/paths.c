#include "proof/paths.h"

bool prover_has_failed(struct prover *prover)
{
    const struct algebra *algebra = &prover->algebra;
    return prover->has_failed |= algebra->effort > prover->most_effort || algebra->symbols.cut ||
                                 algebra->facts.cut || prover->values.cut || prover->accesses.cut;
}

struct value path_read(struct prover *prover, const struct path *path, size_t variable)
{
    unsigned position = path->variables[variable];
    prover->has_failed |= !position;
    return position ? ((const struct value *)prover->values.bytes)[position - 1] : value_unknown(0);
}

struct value path_assign(struct prover *prover, struct path *path, size_t variable, struct value value)
{
    form_make_exact(&prover->algebra, &value.form);
    strbuf_append(&prover->values, (const char *)&value, sizeof value);
    size_t count = prover->values.length / sizeof value;
    prover->has_failed |= count > UINT16_MAX;
    path->variables[variable] = prover_has_failed(prover) ? 0 : count;
    return value;
}

static void assume(struct prover *prover, struct path *path, const struct form *form, bool varies)
{
    unsigned facts = facts_add(&prover->algebra, path->facts, form);
    path->is_exact &= facts != path->facts && form_is_exact(form);
    path->is_partial |= varies;
    path->facts = facts;
}

void path_split(struct prover *prover, struct path *path, const struct value *value, struct path *otherwise)
{
    struct algebra *algebra = &prover->algebra;
    if (!path->is_reached || form_is_within(algebra, &value->form, path->facts, -UNBOUNDED, 0))
        return;
    struct path other = *path;
    if (form_is_within(algebra, &value->form, path->facts, 1, UNBOUNDED)) {
        path->is_reached = false;
    } else {
        struct form one = form_constant(1), opposite = form_sum(algebra, &one, 1, &value->form, -1);
        assume(prover, path, &value->form, value->varies);
        assume(prover, &other, &opposite, value->varies);
    }
    path_join(prover, otherwise, &other);
}

void path_join(struct prover *prover, struct path *into, const struct path *other)
{
    if (!into->is_reached || !other->is_reached) {
        *into = into->is_reached ? *into : *other;
        return;
    }
    into->is_partial |= other->is_partial;
    for (size_t i = 0; i < STEPS_MOST_VARIABLES; i++) {
        if (!other->variables[i])
            into->variables[i] = 0;
        if (!into->variables[i] || into->variables[i] == other->variables[i])
            continue;
        struct value a = path_read(prover, into, i), b = path_read(prover, other, i);
        struct value either = value_either(&prover->algebra, &a, into->facts, &b, other->facts);
        either.varies |= into->is_partial;
        path_assign(prover, into, i, either);
    }
    into->is_exact = false;
    into->facts = facts_in_common(&prover->algebra, into->facts, other->facts);
    into->phases |= other->phases;
    into->written &= other->written;
    into->filled &= other->filled;
}

void path_mark_varying(struct prover *prover, struct path *path, const struct path *before)
{
    for (size_t i = 0; path->is_reached && path->is_partial && i < STEPS_MOST_VARIABLES; i++) {
        if (!path->variables[i] || path->variables[i] == before->variables[i])
            continue;
        struct value value = path_read(prover, path, i);
        value.varies = true;
        path_assign(prover, path, i, value);
    }
}

void path_rejoin(struct path *path, const struct path *before)
{
    path->is_partial = before->is_partial;
    path->is_exact = before->is_exact;
    path->facts = before->facts;
}
