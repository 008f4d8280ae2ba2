/* CLBLAME_BOUNDS: runs a checked twin in place of each kernel, and reports the bad accesses that it
 * recorded. All of these are called with no lock held, and only when the option is on.
 *
 *     program_recipe.c    keeps what each program was built from
 *     source_store.c      keeps that on disk, for a program that is made from a binary
 *     program_twins.c     has twin_build.c make a twin from that, at the first launch
 *     rewritten_source.c  gets each source from cache.c, or from rewriter_process.c and macro_query.c
 *     bounds.c            launches a twin, with space for its results from result_pool.c
 *     shadow_launch.c     adds the shadows of the other checks, from scratch.c and shadow_memory.c
 *     readback.c          fetches the results, which findings.c reports with fault.c and fault_text.c */
#ifndef INSTRUMENT_BOUNDS_H
#define INSTRUMENT_BOUNDS_H

#include "model/enqueue.h"

/* Builds the twin if need be. This comes before the launch enters history, where the time would count as its
 * own. */
void bounds_prepare(const struct launch *launch);

/* Why the original has to run. */
struct bounds_refusal {
    const char *why; /* interned */
    bool is_logged;  /* not if the driver refused the twin's launch, since it may refuse the original's too */
};

void bounds_log_refusal(const char *kernel, const char *why);

/* Enqueues the twin with the launch's arguments and sizes, and fills *event (unless that is NULL) with the
 * twin's event. False, with nothing enqueued, if the original must run instead. */
bool bounds_launch(const struct enqueue *command, cl_event *event, struct bounds_refusal *refusal);

/* Reports the results that have arrived. It is called after each wait that succeeds and after a queue is
 * released, and waits for no kernel. With `at_exit` it makes no driver call. */
void bounds_collect(bool at_exit);

uint64_t bounds_checked_launches(void);

#endif
