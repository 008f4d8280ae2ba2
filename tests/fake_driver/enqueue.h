/* The steps that every enqueue call shares, and markers and barriers, which have no others. A command goes to
 * PoCL, never blocking and behind a gate, and then to the engine; a blocking call waits for the engine. */
#ifndef SIMGPU_ENQUEUE_H
#define SIMGPU_ENQUEUE_H

#include "command.h"

/* The last parameters of an enqueue call, and what PoCL gets in their place. */
#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event_out
#define GATED 1, &command->gate, &command->inner

/* Makes the command, unless the queue or the wait list is bad. */
cl_int enqueue_begin(cl_command_queue queue, cl_command_type type, cl_uint wait_count, const cl_event *waits,
                     cl_event *command_out);
/* Checks that command can use memory, and keeps that alive until it ends. */
cl_int enqueue_use(cl_event command, cl_mem memory);
/* Submits command, unless code says that it was refused. */
cl_int enqueue_end(cl_event command, cl_int code, cl_bool blocking, cl_event *event_out);
/* All three steps, for a command that does not involve PoCL. */
cl_int enqueue_work(cl_command_queue queue, cl_command_type type, cl_bool blocking, struct work work, WAITS);

/* The body of an enqueue call. admission may refuse command or set its work; the rest are PoCL's arguments.
 */
#define ENQUEUE(function, type, blocking, admission, ...)                  \
    cl_event command = NULL;                                               \
    cl_int code = enqueue_begin(queue, type, wait_count, waits, &command); \
    if (code == CL_SUCCESS)                                                \
        code = admission;                                                  \
    if (code == CL_SUCCESS && pocl_device && !command->late_refusal)       \
        code = pocl.function(inner(queue), __VA_ARGS__, GATED);            \
    return enqueue_end(command, code, blocking, event_out)

#endif
