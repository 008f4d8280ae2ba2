/* A failing call at the end of a chain of calls, for the tests of backtraces. */
#ifndef STACK_SITE_H
#define STACK_SITE_H

#include <CL/cl.h>

/* Returns the number of calls that failed. */
int stack_site(cl_context context);

#endif
