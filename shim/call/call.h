/* The record of one call of the program. Its arguments are plain words, which handlers ask for by their role
 * in functions.def. */
#ifndef CALL_CALL_H
#define CALL_CALL_H

#include "check/checks.h"
#include "model/blockers.h"

enum { OBJECT_ROLES = ROLE_COMMAND_BUFFER - ROLE_CONTEXT + 1 };

typedef void (*call_checks)(struct checker *checker, const void *subject);

struct call {
    /* Set by the entry point. */
    enum function_id id;
    const struct driver *driver;
    void *real;
    struct here here;
    uint64_t words[MOST_PARAMETERS + 1]; /* the last is 0, and stands for every role that is absent */

    const unsigned char *places; /* of each role in words */
    const char *name;
    unsigned flags;                       /* of the function */
    struct object *objects[OBJECT_ROLES]; /* NULL if unknown or retired */
    struct object *released;              /* one that the program no longer holds */
    unsigned null_kinds;                  /* of the handles that are NULL */
    struct context *context;
    struct blockers blockers; /* of the commands that it waits for */
    uint64_t wanted;          /* bytes of device memory that it asks for */
    call_checks checks;
    const void *subject;   /* of the checks */
    struct filed *suspect; /* the finding that predicts its failure */
    uint64_t result;
    cl_int code;
    int error_number;         /* errno as the program left it, then as the driver did */
    bool checks_await_answer; /* they are to run again if it succeeds */
    bool explained;
};

/* Once, before the first call. */
void call_setup(void);
/* Fills in what the entry point does not, and then the shadows of the arguments. */
void call_prepare(struct call *call);
void call_find_objects(struct call *call);

static inline bool call_has(const struct call *call, enum role role)
{
    return call->places[role] != MOST_PARAMETERS;
}

static inline uint64_t call_word(const struct call *call, enum role role)
{
    return call->words[call->places[role]];
}

static inline void *call_pointer(const struct call *call, enum role role)
{
    return (void *)(uintptr_t)call_word(call, role);
}

static inline void *call_object(const struct call *call, enum role role)
{
    return call->objects[role - ROLE_CONTEXT];
}

static inline void *call_result(const struct call *call)
{
    return (void *)(uintptr_t)call->result;
}

/* Gives the driver another pointer. Returns the program's, to be put back once the driver has returned. */
static inline void *call_swap(struct call *call, enum role role, const void *pointer)
{
    void *before = call_pointer(call, role);
    if (call_has(call, role))
        call->words[call->places[role]] = (uintptr_t)pointer;
    return before;
}

/* The shadow, live or retired, of the first argument that is an object. */
struct object *call_first_object(const struct call *call);
/* Reads an element of an array whose length the driver has not vouched for yet. */
bool call_read_element(void *into, const void *array, size_t index, size_t size);

/* Completes the shadow of an object that the call created. NULL leaves the handle unknown. */
bool call_publish(struct call *call, void *handle, void *shadow);
cl_platform_id call_platform(const struct call *call);

#endif
