/* The statements that create a launch's buffers, images and allocations again. */
#ifndef CAPTURE_OBJECTS_H
#define CAPTURE_OBJECTS_H

#include "capture/replay_writer.h"

/* Saves their contents, and defines the reachable_variable of each argument that can be created. */
void objects_capture(struct replay_writer *writer, cl_uint wait_count, const cl_event *wait_list);

#endif
