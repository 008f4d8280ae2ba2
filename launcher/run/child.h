/* Runs the program so that, signals and the exit status behave as they would without the launcher. */
#ifndef RUN_CHILD_H
#define RUN_CHILD_H

/* From now on signals wait for child_run, so that none ends this process before it has cleaned up. */
void child_hold_signals(void);

/* Passes signals on until the program ends, and stores its status as wait gives it.
 * Returns 0, or the errno with which it failed to start. */
int child_run(char *const *command, int *status);

/* Ends this process by the signal that ended the program; a shell tells that from an exit status. */
_Noreturn void child_die_of(int signal);

#endif
