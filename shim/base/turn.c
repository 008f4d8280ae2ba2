#include "base/turn.h"

#include "common/clock.h"

uint64_t turn_take(struct turn *turn, uint64_t patience)
{
    lock_take(&turn->lock);
    for (uint64_t awaited = 0, deadline = 0; turn->holder;) {
        if (awaited != turn->holder) {
            awaited = turn->holder;
            deadline = clock_now() + patience;
        }
        if (!condition_wait(&turn->given_back, &turn->lock, deadline))
            break;
    }
    uint64_t number = turn->holder = ++turn->issued;
    lock_drop(&turn->lock);
    return number;
}

void turn_give_back(struct turn *turn, uint64_t number)
{
    lock_take(&turn->lock);
    if (turn->holder == number) {
        turn->holder = 0;
        condition_signal(&turn->given_back);
    }
    lock_drop(&turn->lock);
}
