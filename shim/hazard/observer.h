/* Finds the host's mistakes of order, whether or not they did harm in this run: queue-race and
 * pending-transfer.
 *
 *     commands.c  takes each command through the rest
 *     order.c     what follows what, and what the program knows; held.c puts off what waits for a user event
 *     storage.c   compares the touches (touch.c, maps.c) of commands on the same memory
 *     pending.c   watches the host's side of transfers, with host_watch.c and host_writers.c
 *     messages.c  files the findings */
#ifndef HAZARD_OBSERVER_H
#define HAZARD_OBSERVER_H

#include "report/observer.h"

extern const struct observer hazard_observer;

#endif
