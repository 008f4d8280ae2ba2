/* Runs commands in an order that OpenCL allows, until the device dies.
 *
 * PoCL gets each command at once, and so checks and copies its arguments, but on an out-of-order queue
 * and behind a user event, the gate. The engine opens the gate when the command's turn has come and the
 * device is alive. Nothing that a dead device had not started can therefore run. */
#ifndef SIMGPU_ENGINE_H
#define SIMGPU_ENGINE_H

#include "command.h"

/* NVIDIA's answer to most questions once the device is dead. No header names it. */
#define DEAD_DEVICE (-9999)

struct engine {
    cl_command_queue queues;
    atomic_bool dead;
};

extern struct engine engine;

void engine_start(void);
void engine_kill(void *address);
void engine_submit(cl_event command);

/* The caller of these four holds state_lock. */
void engine_set_status(cl_event event, cl_int status);
void engine_flush(cl_command_queue queue);
/* The flush that a wait for event implies. */
void engine_flush_for(cl_event event);
/* Returns when something may have changed. */
void engine_await_progress(void);

/* The first step of each call on a queue or event. With a seed it moves the device on, and it never returns
 * if the driver has hung. */
void engine_enter(void);
/* Returns code, with which a waiting call reports the dead device. */
cl_int engine_report_death(cl_int code);

#endif
