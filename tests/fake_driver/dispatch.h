/* The dispatch table, and the driver's start. */
#ifndef SIMGPU_DISPATCH_H
#define SIMGPU_DISPATCH_H

#include "support.h"

/* The function of that name, for a loader that builds its own table. */
void *dispatch_function(cl_platform_id platform, const char *wanted);

/* If the personality needs PoCL and that cannot be loaded, there is no platform afterwards. */
void dispatch_start(const char *personality_name);

#endif
