/* Space for the results of checked launches, on the device and in a copy on the host. It is cut from large
 * buffers that start out zero and belong to one queue. A buffer in which nothing was recorded is used again,
 * so a launch has nothing to clear. */
#ifndef INSTRUMENT_RESULT_POOL_H
#define INSTRUMENT_RESULT_POOL_H

#include "model/context.h"

struct result_space {
    struct result_buffer *owner;
    cl_mem buffer; /* starts with the sink */
    cl_mem mirror; /* `host` as the device can write it, or NULL */
    size_t offset;
    char *host;
};

bool result_pool_reserve(struct queue *queue, size_t bytes, size_t sink_bytes, struct result_space *space);
/* Makes no driver call. `written` says that the space may not be zero any more. */
void result_pool_give_back(const struct result_space *space, bool written);
/* Releases the buffers that are idle, and written or left over from a released queue. */
void result_pool_sweep(void);

#endif
