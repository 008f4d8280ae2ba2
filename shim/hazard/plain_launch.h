/* The short way for the commonest command: a launch on an in-order queue, with no wait list, whose arguments
 * are buffers that only that queue is using. There is nothing to compare it with, so it takes only its lane's
 * lock. */
#ifndef HAZARD_PLAIN_LAUNCH_H
#define HAZARD_PLAIN_LAUNCH_H

#include "model/enqueue.h"

/* False if the command has to go through commands_begin. */
bool plain_launch_begin(const struct enqueue *enqueue);

#endif
