#include "call/earlier_failure.h"

#include "report/open_failure.h"

enum { FAILED_BUILD = KIND_COUNT };

/* The last failure to make each kind of object. */
static struct cause causes[FAILED_BUILD + 1];
static struct lock lock;

static const unsigned flag_of_maker[FAILED_BUILD + 1] = {
    [KIND_CONTEXT] = MAKES_CONTEXT, [KIND_QUEUE] = MAKES_QUEUE,     [KIND_BUFFER] = MAKES_BUFFER,
    [KIND_IMAGE] = MAKES_IMAGE,     [KIND_SAMPLER] = MAKES_SAMPLER, [KIND_PROGRAM] = MAKES_PROGRAM,
    [KIND_KERNEL] = MAKES_KERNEL,   [FAILED_BUILD] = BUILDS,
};

void earlier_failure_note(const struct call *call, struct cause cause)
{
    lock_take(&lock);
    for (size_t kind = 0; kind < COUNT_OF(causes); kind++)
        if (call->flags & flag_of_maker[kind])
            causes[kind] = cause;
    lock_drop(&lock);
}

struct cause earlier_failure_follow(const struct call *call)
{
    const struct program *program = call_object(call, ROLE_PROGRAM);
    struct cause cause = {0};
    lock_take(&lock);
    if (call->code == CL_INVALID_PROGRAM_EXECUTABLE && program &&
        program->built == causes[FAILED_BUILD].site.stack)
        cause = causes[FAILED_BUILD];
    for (int kind = 0; kind < KIND_COUNT && !cause.filed; kind++)
        if (call->null_kinds & KIND_BIT(kind))
            cause = causes[kind];
    lock_drop(&lock);
    if (!cause.filed || call->flags & (QUERIES | RELEASES))
        return cause;
    open_failure_raise(cause.filed);
    return report_is_error(cause.filed) ? cause : (struct cause){0};
}
