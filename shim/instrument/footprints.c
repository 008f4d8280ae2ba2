#include "instrument/footprints.h"

#include "common/heap.h"

enum { MOST_FOOTPRINTS = 32 };

void footprints_plan(struct checked_launch *checked, const struct twin_kernel *kernel,
                     struct footprint *wanted)
{
    const struct twin *twin = checked->twin;
    unsigned count = 0;
    for (const char *letter = kernel->parameters; *letter; letter++)
        count += *letter == 'g';
    /* A list of SVM allocations takes the same place in the results. */
    bool can_mark = wanted && count && count <= MOST_FOOTPRINTS && !checked->allocation_count;
    struct protocol_gap gap;
    for (unsigned i = 0; can_mark && i < twin->source_count; i++)
        can_mark = twin->sources[i].twin.marks_footprints && !PROTOCOL_FIRST(&twin->sources[i].reply, &gap);
    if (can_mark) {
        checked->footprint = footprint_share(wanted);
        checked->footprint_count = count;
        wanted->promised = true;
    }
}

void footprints_deliver(const struct checked_launch *checked, const struct clb_results *results)
{
    struct footprint *footprint = checked->footprint;
    if (!footprint || results->unmarked)
        return;
    const struct clb_record *records = (const struct clb_record *)(results + 1);
    const struct clb_footprint *marked = (const struct clb_footprint *)(records + checked->slots + 1);
    for (unsigned i = 0; i < checked->footprint_count; i++) {
        const struct protocol_object *object =
            marked[i].key ? twin_object(checked->twin, marked[i].key - 1) : NULL;
        if (!object || object->space != CLB_GLOBAL || (uint64_t)object->argument >= footprint->count)
            continue;
        struct clb_footprint **copy = &footprint->arguments[object->argument];
        if (*copy || !(*copy = heap_alloc(sizeof **copy)))
            return;
        **copy = marked[i];
    }
    footprint->state = FOOTPRINT_KNOWN;
}
