/* The program's callbacks are wrapped, so that the calls they make count as the program's on whatever
 * thread they run, and inside whatever call. */
#ifndef CALL_CALLBACKS_H
#define CALL_CALLBACKS_H

#include "call/call.h"
#include "report/observer.h"

/* Set before the first call. It is told what a callback is about to tell the program. */
extern void (*callbacks_tell)(struct object *object, enum news news);

/* Like forward_call, with the callback in ROLE_NOTIFY wrapped if there is one. */
bool callbacks_forward(struct call *call);

#endif
