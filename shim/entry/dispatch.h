/* Takes a call from an entry point to its handler. */
#ifndef ENTRY_DISPATCH_H
#define ENTRY_DISPATCH_H

#include "call/call.h"

/* Leaves the answer in call->result. False if the call was only forwarded. */
bool dispatch_call(struct call *call);

#endif
