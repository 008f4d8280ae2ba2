/* Device memory for shadows. It is taken only from what the program leaves free, and is given up when the
 * program wants more, so that none of the program's allocations fails for its sake. */
#ifndef INSTRUMENT_SHADOW_MEMORY_H
#define INSTRUMENT_SHADOW_MEMORY_H

#include "model/context.h"

/* A buffer whose contents are not defined. NULL if there is no room for it. */
cl_mem shadow_memory_create(const struct context *context, const struct device *device, uint64_t bytes);
void shadow_memory_release(const struct context *context, cl_mem buffer, uint64_t bytes);
/* Whether shadows have to be given up before the program takes that many more bytes. */
bool shadow_memory_is_short(const struct context *context, uint64_t wanted);

#endif
