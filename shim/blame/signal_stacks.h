/* A kernel that overflows its thread's stack leaves no room for a signal handler, and the process dies
 * without a word. This gives each of a CPU driver's threads a second stack, for signals. */
#ifndef BLAME_SIGNAL_STACKS_H
#define BLAME_SIGNAL_STACKS_H

#include "base/thread.h"
#include "model/device.h"

/* Near the top of this thread's own stack, if it is one of those threads. */
extern THREAD_LOCAL const void *signal_stacks_thread_top;

/* Call while the device is idle. */
void signal_stacks_give(const struct driver *driver, const struct device *device);

#endif
