/* Runs the program's event callbacks on a thread of their own, so that they cannot stall the engine. */
#ifndef SIMGPU_CALLBACKS_H
#define SIMGPU_CALLBACKS_H

#include "command.h"

void callbacks_start(void);

/* The caller of these holds state_lock. The second hands the thread those that are due, or all. */
void callbacks_add(cl_event event, cl_int trigger, void (*function)(cl_event, cl_int, void *), void *data);
void callbacks_collect(cl_event event, bool all);
/* Changes the status and collects what is then due. */
void callbacks_set_status(cl_event event, cl_int status);

#endif
