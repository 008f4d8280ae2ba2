/* Finds the host's mistakes of order, whether or not they did harm in this run: queue-race and
 * pending-transfer.
 *
 *     commands.c    takes each command through the rest, unless plain_launch.c can deal with it
 *     order.c       what follows what, and what the program knows
 *     held.c        puts off the commands that wait for a user event
 *     storage.c     compares the touches (touch.c, maps.c) of commands on the same memory
 *     suspicions.c  puts off races with checked launches, until overlap.c can compare their footprints
 *     pending.c     watches the host's side of transfers, with host_watch.c and host_writers.c
 *     messages.c    files the findings */
#ifndef HAZARD_OBSERVER_H
#define HAZARD_OBSERVER_H

#include "report/observer.h"

extern const struct observer hazard_observer;

#endif
