/* Lets one thread at a time do something that includes calls to the driver, where a lock must not be held.
 * The holder may never come back, so a thread that has waited for it long enough takes the turn over. */
#ifndef BASE_TURN_H
#define BASE_TURN_H

#include "common/lock.h"

struct turn {
    struct lock lock;
    struct condition given_back;
    uint64_t holder, issued; /* numbers that turn_take has returned; holder is 0 while the turn is free */
};

/* Waits at most `patience` nanoseconds for any one holder. Returns a number, never 0, for turn_give_back. */
uint64_t turn_take(struct turn *turn, uint64_t patience);
/* Does nothing if another thread has taken the turn over. */
void turn_give_back(struct turn *turn, uint64_t number);

#endif
