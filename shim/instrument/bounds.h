/* CLBLAME_BOUNDS: runs a checked twin in place of each kernel, and reports the bad accesses that it
 * recorded. All of these are called with no lock held, and only when the option is on.
 *
 *     twin.c              builds the twin of a program, from one rewritten source for each that was linked
 *     rewritten_source.c  gets one of those from cache.c, or from rewriter_process.c and macro_query.c
 *     bounds.c            launches a twin, with space for its results from result_pool.c
 *     readback.c          fetches the results, which findings.c reports */
#ifndef INSTRUMENT_BOUNDS_H
#define INSTRUMENT_BOUNDS_H

#include "model/launch.h"

/* Builds the twins, while the included files and the working folder are as the driver saw them.
 * It is called after a clBuildProgram or clLinkProgram that succeeds. */
void bounds_program_built(struct program *program);

/* Enqueues the twin with the launch's arguments and sizes, and fills *event (unless that is NULL) with the
 * twin's event. False, with nothing enqueued, if the original must run instead. */
bool bounds_launch(const struct launch *launch, cl_uint wait_count, const cl_event *wait_list,
                   cl_event *event);

/* Reports the results that have arrived. It is called after each wait that succeeds and after a queue is
 * released, and waits for no kernel. With `at_exit` it makes no driver call. */
void bounds_collect(bool at_exit);

uint64_t bounds_checked_launches(void);

#endif
