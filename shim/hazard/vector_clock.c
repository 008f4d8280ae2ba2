#include "hazard/vector_clock.h"

#include "common/heap.h"

#include <string.h>

struct vector_clock *vector_clock_share(struct vector_clock *clock)
{
    if (clock)
        clock->users++;
    return clock;
}

void vector_clock_drop(struct vector_clock *clock)
{
    if (clock && --clock->users == 0)
        heap_free(clock);
}

static bool make_own(struct vector_clock **clock, unsigned count)
{
    struct vector_clock *old = *clock;
    if (old && old->users == 1 && old->count >= count)
        return true;
    if (old && old->count > count)
        count = old->count;
    struct vector_clock *own = heap_alloc(sizeof *own + count * sizeof *own->ticks);
    if (!own)
        return false;
    *own = (struct vector_clock){1, count};
    if (old)
        memcpy(own->ticks, old->ticks, old->count * sizeof *old->ticks);
    vector_clock_drop(old);
    *clock = own;
    return true;
}

void vector_clock_add(struct vector_clock **clock, struct stamp stamp, const struct vector_clock *before)
{
    unsigned count = before && before != *clock ? before->count : 0;
    if (vector_clock_has(*clock, stamp) || !make_own(clock, count > stamp.lane ? count : stamp.lane + 1))
        return;
    uint64_t *ticks = (*clock)->ticks;
    for (unsigned i = 0; i < count; i++)
        ticks[i] = before->ticks[i] > ticks[i] ? before->ticks[i] : ticks[i];
    ticks[stamp.lane] = stamp.tick;
}
