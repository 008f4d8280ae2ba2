/* Runs the checks of a call, so that a report exists before the driver can crash on it. */
#ifndef CALL_PREDICT_H
#define CALL_PREDICT_H

#include "call/call.h"

/* Runs the checks, which may be NULL, and keeps them for explain_error. */
void predict_call(struct call *call, call_checks checks, const void *subject);
/* The same once the driver has answered: after a failure they are left to explain_error. */
void predict_late(struct call *call, call_checks checks, const void *subject);
/* Files what the checks left until the driver had accepted the call. */
void predict_after_success(struct call *call);
/* Runs the checks that were kept. */
void predict_run_checks(struct call *call, struct checker *checker);

#endif
