/* Notices that a piece of the program's memory has been changed, freed, or left behind on the stack, by
 * looking at it twice. Nothing here can fault, and the cost does not grow with the size. */
#ifndef HAZARD_HOST_WATCH_H
#define HAZARD_HOST_WATCH_H

#include "base/heap_block.h"
#include "model/region.h"
#include "stack/return_slots.h"

enum { HOST_SAMPLE_PIECES = 16 };

/* Hashes of all of a small region, or of pieces that are spread over a large one. */
struct host_sample {
    unsigned count; /* 0 if it could not be read */
    uint32_t hashes[HOST_SAMPLE_PIECES];
};

void host_sample_take(struct host_sample *sample, const struct region *region);
/* True if a piece differs now. *changed is then the first of those, in addresses. */
bool host_sample_differs(const struct host_sample *sample, const struct region *region,
                         struct byte_range *changed);

/* Zeroed, it never has anything to tell. */
struct host_lifetime {
    struct byte_range mapped; /* empty if it had a hole from the start */
    struct heap_block block;
    struct return_slots frame;
};

enum host_fate {
    HOST_INTACT,
    HOST_CHANGED,
    HOST_RESIZED,
    HOST_FREED,
    HOST_UNMAPPED,
    HOST_PARTLY_UNMAPPED,
    HOST_RETURNED,
};

/* `stack` is that of the call in progress on this thread. */
void host_lifetime_begin(struct host_lifetime *lifetime, struct byte_range range, const struct stack *stack);
enum host_fate host_lifetime_fate(const struct host_lifetime *lifetime);

/* Those two make several system calls. True for the first uses of something, and then for one in many. */
static inline bool host_lifetime_is_due(uint64_t earlier_uses)
{
    return earlier_uses < 64 || earlier_uses % 61 == 0;
}

#endif
