/* Commands that wait for a user event, directly or through other commands. They also follow whatever the host
 * knows to have finished when it sets that event, so they are compared with others only then. */
#ifndef HAZARD_HELD_H
#define HAZARD_HELD_H

#include "hazard/storage.h"

struct held_command;

extern unsigned held_count;

/* If the command, which is the last of its lane, has to wait, returns it with room for this many touches.
 * Out of room it is taken as unclear, and the result is NULL. */
struct held_command *held_add(const struct enqueue *enqueue, const struct ordered_command *command,
                              unsigned touches);
void held_add_touch(struct held_command *held, struct storage *storage, const struct touch *touch);
/* For a command that the driver has refused. */
void held_withdraw(struct stamp stamp);

static inline bool held_is_waiting(struct stamp stamp)
{
    uint64_t first = order.lanes[stamp.lane].first_held;
    return first && stamp.tick >= first;
}

/* Call when a user event has been set. Adds to the list the races of the commands that can now start. */
void held_release(struct race **races);

#endif
