/* Finds the cause of a call's error: a dead device, a mistake that a check knows, a lack of memory, or the
 * call itself. */
#ifndef CALL_EXPLAIN_ERROR_H
#define CALL_EXPLAIN_ERROR_H

#include "call/call.h"

/* Reports a failure, or takes note of a success, once. A handler calls it only if the subject of its checks
 * is about to go. */
void explain_error(struct call *call);
/* The same for a command whose event has a negative status. */
void explain_error_status(struct call *call, cl_int status);

/* The same for clSVMAlloc, which has returned NULL and gives no code. The checks may be NULL. */
void explain_error_null(struct call *call, call_checks checks, const void *subject);

#endif
