/* Runs a function in a copy of the process. Damaged memory, a lock that is held for ever or a second crash
 * can then do the program no harm. It is safe in a signal handler. */
#ifndef BASE_PROCESS_COPY_H
#define BASE_PROCESS_COPY_H

enum { PROCESS_COPY_FAILED = 1 };

/* Returns body's result, from 0 to 255, or PROCESS_COPY_FAILED if the copy crashed, ran out of time or could
 * not be made. In the copy all of clblame's locks are free, and body may call alarm() to change its time
 * limit. */
int process_copy_run(int (*body)(void *), void *argument, unsigned seconds);

#endif
