#include "instrument/checked_launch.h"

#include "common/heap.h"

void checked_launch_free(struct checked_launch *checked)
{
    if (checked->footprint && checked->footprint->state == FOOTPRINT_AWAITED)
        checked->footprint->state = FOOTPRINT_UNKNOWN;
    footprint_drop(checked->footprint);
    twin_unpin(checked->twin);
    heap_free(checked->writers);
    heap_free(checked->allocations);
    heap_free(checked->shared);
    heap_free(checked);
}

void checked_launch_give_back_scratch(struct checked_launch *checked, bool is_sound)
{
    for (unsigned i = 0; i < SCRATCH_PURPOSES; i++) {
        if (checked->scratch[i] && !is_sound)
            checked->scratch[i]->launches = 0;
        scratch_give_back(checked->scratch[i]);
        checked->scratch[i] = NULL;
    }
}
