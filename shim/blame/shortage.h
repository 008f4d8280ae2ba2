/* Errors that no dead command explains: put down to the memory ledger or a leak when the numbers support
 * that, and otherwise left unexplained. `ledger` is that of the failing call's context, or NULL. */
#ifndef BLAME_SHORTAGE_H
#define BLAME_SHORTAGE_H

#include "report/report.h"

/* `wanted` is the device memory that the failing call itself asked for. NULL if the numbers say nothing. */
struct finding *shortage_explain(const struct ledger *ledger, uint64_t wanted);

struct finding *shortage_unexplained(const struct ledger *ledger, struct symptom symptom);

#endif
