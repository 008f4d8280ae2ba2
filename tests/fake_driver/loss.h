/* What each kind of driver does when a fault has killed its device. */
#ifndef SIMGPU_LOSS_H
#define SIMGPU_LOSS_H

#include "command.h"

void loss_start(void);

/* The caller of these two holds state_lock. The first is called once, as the device dies; the second for
 * each later flush. */
void loss_begin(cl_command_queue queues, void *address, bool timed_out);
void loss_flush(cl_command_queue queue);

/* Whether a wait for an unfinished command returns once the device is dead. */
bool loss_ends_waits(void);
/* The end of such a wait, with no lock held: it may take time, or abort. */
void loss_notice(void);

#endif
