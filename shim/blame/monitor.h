/* A thread that watches the commands in flight: for hangs, run-time limits, and faults that the program
 * never waits for. It exists only while there are such commands. */
#ifndef BLAME_MONITOR_H
#define BLAME_MONITOR_H

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_bool monitor_running;

void monitor_start(void);

/* Call when a command may be about to run. */
static inline void monitor_wake(void)
{
    if (!atomic_load_explicit(&monitor_running, memory_order_relaxed))
        monitor_start();
}

#endif
