/* What to tell the user when no process logged an OpenCL call. */
#ifndef RUN_UNSEEN_H
#define RUN_UNSEEN_H

#include <stdbool.h>

/* Looks at the program's file for a certain reason, and failing that lists the likely ones. */
void unseen_explain(const char *program, bool failed);

#endif
