/* Chooses the command that the device starts or ends next. The caller holds state_lock throughout. */
#ifndef SIMGPU_SCHEDULE_H
#define SIMGPU_SCHEDULE_H

#include "command.h"

/* NULL if nothing can happen now. With a seed the choice is random, and otherwise it is the oldest. */
cl_event schedule_next(cl_command_queue queues);
/* CL_QUEUED while command has to wait, CL_COMPLETE once it may run, and an error if it never may. */
cl_int schedule_status_of_waits(cl_event command);
bool schedule_is_overdue(cl_event command);
/* A seeded number below count. */
unsigned schedule_draw(unsigned count);

#endif
