/* Errors that no dead command explains: put down to the total of device memory or a leak when the numbers
 * support that, and otherwise left unexplained. `usage` is that of the failing call's context, or NULL. */
#ifndef BLAME_OUT_OF_MEMORY_H
#define BLAME_OUT_OF_MEMORY_H

#include "report/report.h"

/* `wanted` is the device memory that the failing call itself asked for. NULL if the numbers say nothing. */
struct finding *out_of_memory_explain(const struct memory_usage *usage, uint64_t wanted);

struct finding *out_of_memory_unexplained(const struct memory_usage *usage, struct symptom symptom);

#endif
