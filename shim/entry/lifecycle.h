/* clblame's life in a process: it starts at the first OpenCL call, again in a forked child, and ends with
 * a summary after the program's last exit handler. */
#ifndef ENTRY_LIFECYCLE_H
#define ENTRY_LIFECYCLE_H

#include "call/call.h"

enum stage {
    STAGE_COLD,
    STAGE_WATCHING,
    STAGE_FORKED,  /* a child that has made no call yet */
    STAGE_PASSIVE, /* a child whose driver is its parent's, so that clblame makes no calls of its own */
};

extern _Atomic enum stage lifecycle_stage;

/* Does whatever the stage requires before this call. False if the call is only to be forwarded. */
bool lifecycle_admit(struct call *call);

#endif
