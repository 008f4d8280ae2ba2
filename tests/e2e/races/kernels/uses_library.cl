#include "cases.h"

int exchange(local int *room, int value);
void gather(void);

kernel void test_race(ARGUMENTS) {
    out[get_global_id(0)] = exchange(scratch, get_global_id(0));
}

kernel void test_divergence(ARGUMENTS) {
    if (get_global_id(0) < EITHER(20, 32))
        gather();
    out[get_global_id(0)] = 1;
}
