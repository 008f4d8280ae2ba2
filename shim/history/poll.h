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

/* The same for the commands that the program has waited for, where that is no proof of their success. Returns
 * the device of one that failed, and is then to be called again. */
struct device *poll_unconfirmed(void);

/* Waits for a queue's commands up to a sequence number, except those that a user event holds back. True if
 * one has failed. */
bool poll_drain_queue(struct queue_history *history, uint64_t through);
/* The same for all commands of a platform (NULL for all). Returns the device of one that failed. */
struct device *poll_drain(cl_platform_id platform);

/* Finds out as much as the driver will tell about each command of a platform (NULL for all). It may hang, so
 * it counts `answers` as it goes, and it releases nothing. */
void poll_after_error(cl_platform_id platform, atomic_uint *answers);
/* The same in a copy of a crashed process, for the drivers that can answer there. */
void poll_after_crash(void);

#endif
