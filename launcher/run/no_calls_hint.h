/* What to tell the user when no process logged an OpenCL call. */
#ifndef RUN_NO_CALLS_HINT_H
#define RUN_NO_CALLS_HINT_H

#include <stdbool.h>

/* Looks at the program's file for a certain reason, and failing that lists the likely ones. */
void no_calls_hint_print(const char *program, bool failed);

#endif
