#include "model/footprint.h"

#include "common/heap.h"

bool footprints_offered;

struct footprint *footprint_new(unsigned argument_count)
{
    struct footprint *footprint =
        heap_alloc(sizeof *footprint + argument_count * sizeof *footprint->arguments);
    if (footprint) {
        footprint->users = 1;
        footprint->count = argument_count;
    }
    return footprint;
}

struct footprint *footprint_share(struct footprint *footprint)
{
    if (footprint)
        footprint->users++;
    return footprint;
}

void footprint_drop(struct footprint *footprint)
{
    if (!footprint || --footprint->users)
        return;
    for (unsigned i = 0; i < footprint->count; i++)
        heap_free(footprint->arguments[i]);
    heap_free(footprint);
}
