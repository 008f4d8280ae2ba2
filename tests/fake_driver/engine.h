/* The driver's own queues and events, and the thread that decides when a command runs.
 *
 * PoCL gets each command at once, and so checks and copies its arguments, but on an out-of-order queue
 * and behind a user event, the gate. The engine opens the gate when the command's turn has come and the
 * device is alive. Nothing that a dead device had not started can therefore run. */
#ifndef SIMGPU_ENGINE_H
#define SIMGPU_ENGINE_H

#include "simgpu.h"

#define PROFILING_TIMES 5

struct callback {
    cl_event event;
    cl_int trigger;
    void (*function)(cl_event, cl_int, void *);
    void *data;
    struct callback *next;
};

/* In both structs, references are the program's and holds are those plus the driver's. */
struct _cl_command_queue {
    const cl_icd_dispatch *dispatch;
    cl_uint references, holds;
    cl_context context;
    cl_command_queue_properties properties;
    cl_command_queue inner;
    /* The unfinished commands. */
    cl_event oldest, newest;
    cl_command_queue next;
};

struct _cl_event {
    const cl_icd_dispatch *dispatch;
    cl_uint references, holds;
    cl_context context;
    cl_command_queue queue;
    cl_command_type type;
    /* Always the truth; it stops changing when the device dies. */
    cl_int status;
    struct callback *callbacks;

    cl_ulong sequence;
    cl_uint wait_count;
    cl_event *waits;
    /* Both NULL for markers and barriers. */
    cl_event inner, gate;
    bool inner_done;
    bool lethal;
    double running_since;
    cl_ulong times[PROFILING_TIMES];
    cl_event older, newer;
};

struct engine {
    const cl_icd_dispatch *dispatch;
    cl_command_queue queues;
    bool dead;
    /* Signalled when a command finishes or the device dies. */
    pthread_cond_t progress;
};

extern struct engine engine;

void engine_start(const cl_icd_dispatch *dispatch);
void engine_kill(void);
bool engine_is_dead(void);
/* Takes over one hold on command. */
void engine_submit(cl_event command);
/* Needs state_lock. Records a new status, and wakes whatever waits for it. */
void engine_set_status(cl_event event, cl_int status);

/* Starts the thread on which the program's event callbacks run. */
void callbacks_start(void);
/* Needs state_lock. Hands that thread the callbacks of event that are due. */
void callbacks_collect(cl_event event);

/* The first step of each call on a queue or event. It never returns if the driver has hung. */
void enter_driver(void);
/* Returns code, with which a waiting call reports the dead device. */
cl_int report_death(cl_int code);

/* A new event with one hold and no references. */
cl_event event_create(cl_context context, cl_command_queue queue, cl_command_type type);
void event_drop(cl_event event);
/* CL_SUCCESS, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST or DEAD_DEVICE. */
cl_int event_wait(cl_event event);
void queue_drop(cl_command_queue queue);

#endif
