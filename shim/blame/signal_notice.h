/* Tells of a signal that no OpenCL command is to blame for, and of the commands that it cut short. */
#ifndef BLAME_SIGNAL_NOTICE_H
#define BLAME_SIGNAL_NOTICE_H

#include "blame/crash_place.h"

void signal_notice_write(const struct crash *crash, const struct crash_place *place,
                         const struct crash_frames *frames);

#endif
