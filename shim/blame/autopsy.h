/* Writes the report of a crash. It does so in a copy of the process, where damaged memory, a lock that is
 * held for ever or a second crash can do the program no harm. */
#ifndef BLAME_AUTOPSY_H
#define BLAME_AUTOPSY_H

#include "base/text.h"
#include "base/thread.h"

enum crash_place { CRASH_IN_PROGRAM, CRASH_IN_KERNEL, CRASH_IN_DRIVER };

struct crash {
    int signal;
    enum crash_place place;
    struct phrase kernel; /* empty if not known; a long name may be cut short */
    struct thread_state thread;
    void (*last_words)(void);
};

/* For a signal handler. Of several threads that crash together, one reports and the others wait. */
void autopsy_report(const struct crash *crash);

#endif
