#include "cases.h"

int exchange(local int *room, int value) {
    room[get_local_id(0)] = value;
    FIX(barrier(LOCAL);)
    return room[get_local_id(0) ^ 1];
}

void gather(void) {
    barrier(LOCAL);
}
