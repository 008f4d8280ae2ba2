/* The statements that create the kernel, set its arguments and launch it. */
#ifndef CAPTURE_ARGUMENTS_H
#define CAPTURE_ARGUMENTS_H

#include "capture/replay_writer.h"

/* They use the variables of sources_capture and objects_capture. */
void arguments_capture(struct replay_writer *writer);

#endif
