/* Room for ledgers, on the device and in the host's copy. Ledgers are cut from slabs that start out zero and
 * belong to one queue. A slab in which nothing was recorded is used again, so a launch has nothing to clear.
 */
#ifndef INSTRUMENT_SLAB_H
#define INSTRUMENT_SLAB_H

#include "model/context.h"

struct slab_room {
    struct slab *slab;
    cl_mem buffer; /* starts with the sink */
    size_t offset;
    char *host;
};

bool slab_reserve(struct queue *queue, size_t bytes, size_t sink_bytes, struct slab_room *room);
/* Makes no driver call. `written` says that the ledger may not be zero any more. */
void slab_give_back(const struct slab_room *room, bool written);
/* Releases the slabs that are idle, and written or left over from a released queue. */
void slab_sweep(void);

#endif
