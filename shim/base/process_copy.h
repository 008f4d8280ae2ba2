/* Runs a function in a copy of the process. Damaged memory, a lock that is held for ever or a second crash
 * can then do the program no harm. It is safe in a signal handler. */
#ifndef BASE_PROCESS_COPY_H
#define BASE_PROCESS_COPY_H

#include <stdbool.h>

enum { PROCESS_COPY_FAILED = 1 };

extern bool process_copy_is_this;

/* Returns body's result, from 0 to 255, or PROCESS_COPY_FAILED if the copy crashed, ran out of time or could
 * not be made. In the copy all of clblame's locks are free. */
int process_copy_run(int (*body)(void *), void *argument, unsigned seconds);
/* The same on the caller's stack, which body can then unwind, but which may be small. */
int process_copy_run_on_this_stack(int (*body)(void *), void *argument, unsigned seconds);

/* For a body: from now, the copy has so long to live. */
void process_copy_allow(unsigned seconds);

#endif
