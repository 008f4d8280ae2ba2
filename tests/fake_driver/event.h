/* Events, and the evidence that they give, true and false, once the device is dead. */
#ifndef SIMGPU_EVENT_H
#define SIMGPU_EVENT_H

#include "engine.h"

/* CL_SUCCESS, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST or, if the wait found the device dead,
 * DEAD_DEVICE. */
cl_int event_wait(cl_event event);

#endif
