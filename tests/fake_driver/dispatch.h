/* The dispatch table, and the driver's start. */
#ifndef SIMGPU_DISPATCH_H
#define SIMGPU_DISPATCH_H

/* If the personality needs PoCL and that cannot be loaded, there is no platform afterwards. */
void dispatch_start(const char *personality_name);

#endif
