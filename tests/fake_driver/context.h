/* Contexts. On NVIDIA none can be made on a dead device, and their callbacks hear of failed transfers. */
#ifndef SIMGPU_CONTEXT_H
#define SIMGPU_CONTEXT_H

#include "object.h"

/* Tells the context's callback, if it has one. */
void context_notify(cl_context context, const char *message);

#endif
