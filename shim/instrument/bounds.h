/* CLBLAME_BOUNDS: runs a checked twin in place of each kernel, and reports the bad accesses that it
 * recorded. All of these are called with no lock held, and only when the option is on.
 *
 *     program_recipe.c    keeps what each program was built from
 *     source_store.c      keeps that on disk, for a program that is made from a binary
 *     program_twins.c     has twin_build.c make a twin from that, at the first launch
 *     rewritten_source.c  gets each source from cache.c, or from rewriter_process.c and macro_query.c
 *     launch_proof.c      finds the launches that need no twin
 *     bounds.c            launches a twin, with space for its results from result_pool.c
 *     shadow_launch.c     adds the shadows of the other checks, from scratch.c and shadow_memory.c
 *     readback.c          fetches the results, which findings.c reports with fault.c and fault_text.c */
#ifndef INSTRUMENT_BOUNDS_H
#define INSTRUMENT_BOUNDS_H

#include "instrument/launch_proof.h"
#include "model/enqueue.h"

/* Builds the twin if need be. This comes before the launch enters history, where the time would count as its
 * own. */
void bounds_prepare(const struct launch *launch);

/* Why the original runs. */
struct bounds_refusal {
    const char *why; /* interned; NULL if the launch is proven */
    bool is_logged;  /* not if the driver refused the twin's launch, since it may refuse the original's too */
    bool is_proven;
};

void bounds_log_refusal(const char *kernel, const char *why);

/* Enqueues the twin with the launch's arguments and sizes, and fills *event (unless that is NULL) with the
 * twin's event. False, with nothing enqueued, if the original is to run instead. */
bool bounds_launch(const struct enqueue *command, cl_event *event, struct bounds_refusal *refusal,
                   struct launch_fills *fills);

/* Reports the results that have arrived. It is called after each wait that succeeds and after a queue is
 * released, and waits for no kernel. With `at_exit` it makes no driver call. */
void bounds_collect(bool at_exit);

/* Those that ran as twins, and whose results have not been lost. */
uint64_t bounds_twin_launches(void);

#endif
