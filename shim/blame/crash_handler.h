/* On a CPU device a kernel's fault is a signal. This reports it, and then lets the signal do what it would
 * have done. */
#ifndef BLAME_CRASH_HANDLER_H
#define BLAME_CRASH_HANDLER_H

/* Installs the handlers, once. before_report, which may be NULL until a later call, runs just before a crash
 * is reported. */
void crash_handler_install(void (*before_report)(void));

#endif
