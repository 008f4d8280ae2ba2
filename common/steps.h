/* A kernel's steps: its integer arithmetic, control flow and accesses, with the program's functions inlined.
 * The rewriter writes them, and the library goes through them with a launch's sizes and arguments, to prove
 * that no check could find anything.
 *
 * They form a tree. Each struct protocol_step is followed by its operands, and its `size` counts them all. A
 * pointer is an object and an offset in bytes. */
#ifndef COMMON_STEPS_H
#define COMMON_STEPS_H

#include "common/protocol.h"

enum { STEPS_MOST = 4000, STEPS_DEEPEST = 48, STEPS_MOST_VARIABLES = 96, STEPS_MOST_OBJECTS = 64 };

enum step_operation {
    /* These have no operand. */
    STEP_CONSTANT, /* `number` */
    STEP_ARGUMENT, /* the kernel's, by `number` */
    STEP_VARIABLE,
    STEP_OBJECT,    /* a pointer to object `number`; `detail` is its argument, or an enum step_variable */
    STEP_WORK_ITEM, /* `number` is an enum step_query, and `detail` the dimension */
    STEP_FORGET_VARIABLE,
    STEP_FORGET_OBJECT, /* nothing of it is written */
    STEP_BARRIER,       /* `number` has the fences */
    STEP_BREAK,
    STEP_CONTINUE,
    STEP_RETURN,

    /* These have one. */
    STEP_ASSIGN, /* to variable `number` */
    STEP_CAST,
    STEP_NOT,
    STEP_ROW,    /* an index, which has to be below `number` */
    STEP_ACCESS, /* through a pointer; `number` is an enum site_kind, and the value is not known */
    STEP_CALL,   /* the body that a STEP_RETURN leaves */

    /* These have two. */
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,
    STEP_MULTIPLY_24,
    STEP_DIVIDE,
    STEP_REMAINDER,
    STEP_SHIFT_LEFT,
    STEP_SHIFT_RIGHT,
    STEP_MASK,
    STEP_LEAST,
    STEP_GREATEST,
    STEP_OFFSET,  /* a pointer plus `number` bytes for each unit of an index */
    STEP_AT_MOST, /* whether the first plus `number` is at most the second */
    STEP_AT_LEAST,
    STEP_EQUAL,
    STEP_AND,
    STEP_OR,
    STEP_FIRST, /* the value of the first */

    /* These have three. */
    STEP_CHOICE,
    STEP_LOOP, /* the condition, the body and the advance; `number` is 1 if the body comes first */

    /* These have any number. */
    STEP_UNKNOWN, /* any value of its type */
    STEP_LAST,    /* the value of the last */
    STEP_OPERATION_COUNT,
};

enum step_query {
    QUERY_GLOBAL_ID,
    QUERY_LOCAL_ID,
    QUERY_GROUP_ID,
    QUERY_GLOBAL_SIZE,
    QUERY_LOCAL_SIZE,
    QUERY_GROUP_COUNT,
    QUERY_GLOBAL_OFFSET,
    QUERY_COUNT,
};

enum step_variable { OBJECT_WITH_VALUE = -1, OBJECT_WITHOUT_VALUE = -2 };

static inline const struct protocol_step *step_next(const struct protocol_step *step)
{
    return step + step->size;
}

/* Whether a step or any below it has this operation, and this number unless that is negative. */
static inline bool step_contains(const struct protocol_step *within, enum step_operation operation,
                                 int64_t number)
{
    for (const struct protocol_step *step = within; step < step_next(within); step++)
        if (step->operation == operation && (number < 0 || step->number == number))
            return true;
    return false;
}

#endif
