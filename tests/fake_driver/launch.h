/* Launches: those that the device refuses, and what one does when there is no PoCL. */
#ifndef SIMGPU_LAUNCH_H
#define SIMGPU_LAUNCH_H

#include "command.h"

/* Without PoCL, "twice" doubles count numbers, "deadly" kills the device and other kernels do nothing. */
struct work launch_work(cl_kernel kernel);

#endif
