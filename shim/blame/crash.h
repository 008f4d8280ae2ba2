/* On a CPU device a kernel's fault is a signal. This reports it, and then lets the signal do what it would
 * have done. */
#ifndef BLAME_CRASH_H
#define BLAME_CRASH_H

/* Installs the handlers, once. last_words runs just before a crash is reported. */
void crash_watch(void (*last_words)(void));

#endif
