/* Captures the program of the launch's kernel: as source where clblame saw all of it, else as a binary. */
#ifndef CAPTURE_SOURCES_H
#define CAPTURE_SOURCES_H

#include "capture/replay_writer.h"

/* Adds the statements that define `program`. */
void sources_capture(struct replay_writer *writer);

#endif
