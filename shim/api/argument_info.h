/* Reports name a kernel's arguments, which takes the build option -cl-kernel-arg-info. This adds it, and
 * keeps it out of the program's own queries. */
#ifndef API_ARGUMENT_INFO_H
#define API_ARGUMENT_INFO_H

#include "call/call.h"

/* Forwards a build or compile whose options have been noted in `program`. True if it succeeds. */
bool argument_info_build(struct call *call, struct program *program);

#endif
