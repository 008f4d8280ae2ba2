/* Brings the results of checked launches back from the device. Each launch writes them into a mirror, or
 * is followed by a read that does not block, and what has arrived is looked at when the program next
 * launches, waits or exits. */
#ifndef INSTRUMENT_READBACK_H
#define INSTRUMENT_READBACK_H

#include "instrument/checked_launch.h"

/* Takes over a launch whose twin has been enqueued, and enqueues any read of its results. */
void readback_start(struct checked_launch *checked, cl_command_queue queue);
/* Reports the results that have arrived, and waits for no kernel. With `at_exit` it makes no driver call. */
void readback_collect(bool at_exit);
/* Likewise, but it stops at the first launch that is still running, and never waits. */
void readback_collect_oldest(void);
/* The launches of twins whose results never came. They count as unchecked. */
uint64_t readback_lost_launches(void);

#endif
