#include "instrument/checked_launch.h"

#include "common/heap.h"

void checked_launch_free(struct checked_launch *checked)
{
    twin_unpin(checked->twin);
    heap_free(checked->allocations);
    heap_free(checked);
}
