/* CLBLAME_CAPTURE: writes one launch, with the data that it starts from, as a program that replays it.
 *
 *     sources.c        the kernel's program; includes.c copies the files that it includes
 *     objects.c        the memory objects: reachable_memory.c finds them, and save_memory.c saves them
 *     arguments.c      the kernel, its arguments and the launch
 *     replay_writer.c  replay.c around the statements that those three add
 *     readme.c         the README
 *     replay/          the functions that the statements call; copied into each capture as it is */
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include "report/observer.h"

extern const struct observer capture_observer;

#endif
