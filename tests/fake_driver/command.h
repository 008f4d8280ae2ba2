/* The state of queues and events. A command and its event are one object. */
#ifndef SIMGPU_COMMAND_H
#define SIMGPU_COMMAND_H

#include "object.h"

#include <pthread.h>

enum { PROFILING_TIMES = 5 };

/* Guards the lists and statuses below. Never held across a call to PoCL or to the program. */
extern pthread_mutex_t state_lock;

/* What a command does when there is no PoCL: it copies size bytes, or else doubles the numbers in them. */
struct work {
    void *to;
    const void *from;
    size_t size;
    /* It kills the device instead. */
    bool faults;
};

struct _cl_command_queue {
    struct object base;
    cl_command_queue_properties properties;
    /* The unfinished commands. */
    cl_event oldest, newest;
    cl_command_queue next;
};

struct _cl_event {
    struct object base;
    /* NULL for a user event. */
    cl_command_queue queue;
    cl_command_type type;
    /* Always the truth; it stops changing when the device dies. */
    _Atomic cl_int status;
    struct work work;

    /* The rest is the engine's, and is not set under an immediate personality. */
    cl_ulong sequence;
    struct callback *callbacks;
    /* The objects that it needs until it ends. The first wait_count are its wait list. */
    void **held;
    cl_uint held_count, wait_count;
    /* PoCL's event for the command, and the one that holds it back. NULL for markers and barriers. */
    cl_event inner, gate;
    bool inner_done;
    bool lethal;
    double running_since;
    cl_ulong times[PROFILING_TIMES];
    cl_event older, newer;
};

/* parent is the queue, or the context of a user event. */
cl_event command_create(void *parent, cl_command_type type, cl_int status);
void command_hold(cl_event command, void *object);
void command_drop_held(cl_event command);
void command_do_work(cl_event command);

#endif
