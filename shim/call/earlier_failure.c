#include "call/earlier_failure.h"

enum { FAILED_BUILD = KIND_COUNT };

/* The last failure to make each kind of object. */
static struct cause causes[FAILED_BUILD + 1];
static struct lock lock;

static int kind_made_by(const char *name)
{
    static const struct {
        const char *start;
        int kind;
    } makers[] = {
        {"clCreateContext", KIND_CONTEXT}, {"clCreateCommandQueue", KIND_QUEUE},
        {"clCreateBuffer", KIND_BUFFER},   {"clCreateSubBuffer", KIND_BUFFER},
        {"clCreateImage", KIND_IMAGE},     {"clCreateSampler", KIND_SAMPLER},
        {"clCreateProgram", KIND_PROGRAM}, {"clLinkProgram", KIND_PROGRAM},
        {"clCreateKernel", KIND_KERNEL},   {"clBuildProgram", FAILED_BUILD},
    };
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        if (strncmp(name, makers[i].start, strlen(makers[i].start)) == 0)
            return makers[i].kind;
    return -1;
}

void earlier_failure_note(const struct call *call, struct cause cause)
{
    int kind = kind_made_by(call->name);
    lock_take(&lock);
    if (kind >= 0)
        causes[kind] = cause;
    lock_drop(&lock);
}

struct cause earlier_failure_find(const struct call *call)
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
    return cause;
}
