/* The twins of a program, one for each device. Each is built when a kernel is first launched there, on a
 * thread of its own, so that the wait can be explained and can end. A launch that needs a check which
 * the first twin lacks (enum twin_extra) gets a further one. */
#ifndef INSTRUMENT_PROGRAM_TWINS_H
#define INSTRUMENT_PROGRAM_TWINS_H

#include "instrument/twin.h"
#include "model/launch.h"

/* Forgets the twins of an earlier build, and keeps what the new ones will be made from. */
void program_twins_note_build(struct program *program);
/* Builds the twin that a launch needs, or waits for the thread that does. It then stays as it is. NULL when
 * out of memory. */
struct twin *program_twins_get(const struct launch *launch);

#endif
