/* Writes the report of a crash. It does so in a copy of the process, where damaged memory, a lock that is
 * held for ever or a second crash can do the program no harm. */
#ifndef BLAME_CRASH_REPORT_H
#define BLAME_CRASH_REPORT_H

#include "blame/current_call.h"
#include "common/phrase.h"

enum crash_place { CRASH_IN_PROGRAM, CRASH_IN_KERNEL, CRASH_IN_DRIVER };

struct crash {
    int signal;
    enum crash_place place;
    struct phrase kernel; /* empty if not known; a long name may be cut short */
    enum activity activity;
    struct current_call call;
    void (*before_report)(void);
};

/* For a signal handler. Of several threads that crash together, one reports and the others wait. */
void crash_report_write(const struct crash *crash);

/* For a signal that ends the process: the program has not got past its open failures. */
void crash_report_raise_open_failures(void);

#endif
