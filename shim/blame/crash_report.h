/* Writes the report of a signal. It does so in a copy of the process, where damaged memory, a lock that is
 * held for ever or a second crash can do the program no harm. */
#ifndef BLAME_CRASH_REPORT_H
#define BLAME_CRASH_REPORT_H

#include "blame/crash.h"
#include "common/clock.h"

/* No attempt at a report starts later than this, and the last one ends within as long again. */
#define CRASH_REPORT_PATIENCE (10 * SECOND)

/* For a signal handler: it takes no lock. Of several threads that crash together, one reports and the others
 * wait. Returns false if it left a fault to the program's handler, because of crash->only_if_fatal. */
bool crash_report_write(const struct crash *crash);

/* For a signal that ends the process: the program has not got past its open failures. */
void crash_report_raise_open_failures(void);

#endif
