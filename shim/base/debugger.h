/* Stops the program for a debugger. */
#ifndef BASE_DEBUGGER_H
#define BASE_DEBUGGER_H

/* Raises SIGTRAP on this thread, which ends a program that has no debugger. */
void debugger_stop(void);

#endif
