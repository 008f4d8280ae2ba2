/* One call of the program on its way through: enter, check, forward, record, leave. Its arguments are plain
 * words, which handlers ask for by their role in functions.def. */
#ifndef CALL_CALL_H
#define CALL_CALL_H

#include "base/thread.h"
#include "check/checks.h"
#include "model/event.h"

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
    struct object *objects[OBJECT_ROLES]; /* NULL if unknown or retired */
    struct object *released;              /* one that the program no longer holds */
    unsigned null_kinds;                  /* of the handles that are NULL */
    struct context *context;
    struct blockers blockers; /* of the commands that it waits for */
    uint64_t wanted;          /* bytes of device memory that it asks for */
    call_checks checks;
    const void *subject;
    struct filed *suspect;
    uint64_t result;
    cl_int code;
    int error_number; /* errno as the program left it, then as the driver did */
    bool explained;
};

/* Once, before the first call_run. */
void call_setup(void);
uint64_t call_run(struct call *call);
uint64_t call_count(void);
void call_reset_count(void);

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

/* Runs the checks, which may be NULL, and keeps them for call_explain. */
void call_predict(struct call *call, call_checks checks, const void *subject);
/* The same once the driver has answered: after a failure they are left to call_explain. */
void call_check_late(struct call *call, call_checks checks, const void *subject);
void call_run_checks(struct call *call, struct checker *checker);
/* True if the call succeeded. */
bool call_forward(struct call *call);
/* Sets the result of a STATUS call. */
void call_answer(struct call *call, cl_int code);
/* Reports a failure, once. A handler calls it only if the subject of its checks is about to go. */
void call_explain(struct call *call);
/* The same for a command whose event has a negative status. */
void call_explain_status(struct call *call, cl_int status);

/* Completes the shadow of an object that the call created. NULL leaves the handle unknown. */
bool call_publish(struct call *call, void *handle, void *shadow);
cl_platform_id call_platform(const struct call *call);

#endif
