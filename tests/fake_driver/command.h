/* The state of queues and events. A command and its event are one object. */
#ifndef SIMGPU_COMMAND_H
#define SIMGPU_COMMAND_H

#include "object.h"

#include <pthread.h>

enum { PROFILING_TIMES = 5 };

/* Guards the lists and statuses below. Never held across a call to PoCL or to the program. */
extern pthread_mutex_t state_lock;

/* What a command does when there is no PoCL: it copies size bytes, fills them with the pattern, or else
 * doubles the numbers in them. */
struct work {
    void *to;
    const void *from;
    size_t size;
    /* It kills the device instead, at the address to. */
    bool faults;
    unsigned char pattern_size, pattern[16];
};

/* How far the device really is with a command. While it is ending, state_lock is not held. */
enum phase { PHASE_WAITING, PHASE_RUNNING, PHASE_ENDING, PHASE_FINISHED };

struct _cl_command_queue {
    struct object base;
    cl_command_queue_properties properties;
    /* The unfinished commands. */
    cl_event oldest, newest;
    /* The finished commands whose batch has not ended, linked by newer. */
    cl_event first_finished, last_finished;
    /* The sequence number up to which commands have been flushed. */
    cl_ulong flushed;
    /* What all further commands fail with, or 0. */
    cl_int error;
    cl_command_queue next;
};

struct _cl_event {
    struct object base;
    /* NULL for a user event. */
    cl_command_queue queue;
    cl_command_type type;
    /* What the program is told. It may lag behind the phase, and may be false once the device is dead. */
    _Atomic cl_int status;
    struct work work;

    /* The rest is the engine's, and is not set under an immediate personality. */
    cl_ulong sequence;
    enum phase phase;
    /* The error that its event gets in place of running. */
    cl_int late_refusal;
    struct callback *callbacks;
    /* The objects that it needs until it ends. The first wait_count are its wait list. */
    void **held;
    cl_uint held_count, wait_count;
    /* PoCL's event for the command, and the one that holds it back. NULL for markers and barriers. */
    cl_event inner, gate;
    bool inner_done;
    bool ends_batch;
    /* A wait or a query has already flushed the queue for it. */
    bool has_flushed;
    double running_since;
    cl_ulong times[PROFILING_TIMES];
    cl_event older, newer;
};

/* parent is the queue, or the context of a user event. */
cl_event command_create(void *parent, cl_command_type type, cl_int status);
void command_hold(cl_event command, void *object);
void command_drop_held(cl_event command);
void command_do_work(cl_event command);
bool command_is_launch(cl_event command);
/* Whether it is a marker or a barrier. */
bool command_only_orders(cl_event command);
bool command_queue_in_order(cl_command_queue queue);

#endif
