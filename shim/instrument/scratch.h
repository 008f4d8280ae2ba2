/* Shadow memory that a launch needs only while it runs. Each buffer belongs to one queue and one purpose, and
 * goes from one launch to the next with its contents. */
#ifndef INSTRUMENT_SCRATCH_H
#define INSTRUMENT_SCRATCH_H

#include "model/context.h"

enum scratch_purpose { SCRATCH_SPILL, SCRATCH_RACES, SCRATCH_PURPOSES };

struct scratch {
    cl_mem buffer;
    uint64_t bytes;
    unsigned launches; /* since it was cleared; 0 if its contents are not defined */
    uint64_t position; /* its user's own */
    enum scratch_purpose purpose;
    struct queue *queue; /* pinned */
    struct scratch *next;
};

/* One of at least that size, for the caller alone. NULL if there is no room. */
struct scratch *scratch_take(struct queue *queue, enum scratch_purpose purpose, uint64_t bytes);
/* Call it once the queue's next command cannot overlap the launch. It makes no driver call. It may be NULL.
 */
void scratch_give_back(struct scratch *scratch);
/* Releases those that are not taken: all, or only those of queues that the program has released. */
void scratch_sweep(bool all);

#endif
