/* Says which commands come before a command. Commands are sorted into lanes, in each of which they are in
 * order, so one number for each lane is enough. */
#ifndef HAZARD_VECTOR_CLOCK_H
#define HAZARD_VECTOR_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* A command's place in its lane, from 1. */
struct stamp {
    uint64_t tick;
    unsigned lane;
};

/* NULL is the empty clock. One that is shared is copied before it is changed. */
struct vector_clock {
    unsigned users, count;
    uint64_t ticks[];
};

static inline bool vector_clock_has(const struct vector_clock *clock, struct stamp stamp)
{
    return clock && stamp.lane < clock->count && stamp.tick <= clock->ticks[stamp.lane];
}

struct vector_clock *vector_clock_share(struct vector_clock *clock);
void vector_clock_drop(struct vector_clock *clock);

/* Adds a command and all that come before it. Out of memory, it leaves the clock as it was. */
void vector_clock_add(struct vector_clock **clock, struct stamp stamp, const struct vector_clock *before);

#endif
