/* Questions to the driver about the commands in flight. Call all of these with no lock held. */
#ifndef HISTORY_POLL_H
#define HISTORY_POLL_H

#include "history/queue_history.h"

/* Forgets the commands that have finished, without blocking. True if the driver reports a failure. */
bool poll_queue(struct queue_history *history);

/* The same for the monitor, which asks only if the oldest command is the one of its last visit, and leaves
 * the events to the program's thread while more are in flight: once another thread has been at a stream of
 * events, each launch on NVIDIA takes microseconds longer. */
bool poll_if_stalled(struct queue_history *history);

/* The same for the queues of one context, before the program can notice the references that private
 * events hold: it asks for a count, or releases something. */
void poll_context(const struct context *context);

/* Waits for every command that no user event holds back. Returns the device of one that failed. */
struct device *poll_drain(void);

/* After an error or a crash: finds out as much as the driver will tell about each queue of a platform
 * (NULL for all). It may hang, so it counts `answers` as it goes, and it releases nothing. */
void poll_after_error(cl_platform_id platform, atomic_uint *answers);

#endif
