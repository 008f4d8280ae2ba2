/* Stands in front of the handlers of the signals that end a process, and then passes each signal on. */
#ifndef BLAME_CRASH_HANDLER_H
#define BLAME_CRASH_HANDLER_H

#include "model/context.h"

/* Call at the program's first OpenCL call, to see its handlers before a driver's cover them. */
void crash_handler_note_start(void);

/* Call before a context is made or a program built, which is when LLVM covers them. */
void crash_handler_note_fault_handlers(void);

/* Acts once. */
void crash_handler_install(void);

/* Call before each command; it also installs the handlers. The hook runs before a report, in the copy of the
 * process that writes it. */
void crash_handler_prepare(const struct queue *queue, void (*hook)(void));

/* For an exit handler. A signal that is being reported would have ended the process by now, so it waits for
 * that. */
void crash_handler_await_death(void);

#endif
