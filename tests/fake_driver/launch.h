/* Launches: those that the device refuses, and what one does when there is no PoCL. */
#ifndef SIMGPU_LAUNCH_H
#define SIMGPU_LAUNCH_H

#include "command.h"

/* Without PoCL, "twice" doubles count numbers and other kernels do nothing. A name that starts with "deadly",
 * or a count of 2^20 or more, kills the device at data[count]. */
struct work launch_work(cl_kernel kernel);

#endif
