#include "model/footprint.h"

#include "common/heap.h"

/* An argument can take 36 KiB here, and as much among the results of checked launches. */
enum { MOST_ARGUMENTS = 4096 };

bool footprints_offered;
static atomic_uint live_arguments;

struct footprint *footprint_new(unsigned argument_count)
{
    if (live_arguments + argument_count > MOST_ARGUMENTS)
        return NULL;
    struct footprint *footprint =
        heap_alloc(sizeof *footprint + argument_count * sizeof *footprint->arguments);
    if (footprint) {
        footprint->users = 1;
        footprint->count = argument_count;
        live_arguments += argument_count;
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
    live_arguments -= footprint->count;
    heap_free(footprint);
}
