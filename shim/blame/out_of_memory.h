/* Puts an error down to full device memory or a leak, when the numbers support that. */
#ifndef BLAME_OUT_OF_MEMORY_H
#define BLAME_OUT_OF_MEMORY_H

#include "report/report.h"

/* `usage` is that of the failing call's context, or NULL. `wanted` is the device memory that the failing call
 * itself asked for. NULL if the numbers say nothing. */
struct finding *out_of_memory_explain(const struct memory_usage *usage, uint64_t wanted);

#endif
