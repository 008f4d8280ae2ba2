/* Passes a call on to the driver. */
#ifndef CALL_FORWARD_H
#define CALL_FORWARD_H

#include "call/call.h"

/* True if the call succeeded. */
bool forward_call(struct call *call);
/* Sets the result of a STATUS call that is not forwarded. */
void forward_answer(struct call *call, cl_int code);

#endif
