/* The call of the program that this thread is in, for a crash report to name. */
#ifndef BLAME_CURRENT_CALL_H
#define BLAME_CURRENT_CALL_H

#include "base/thread.h"
#include "report/report.h"

/* A jump out of a signal handler skips our frames and leaves this behind, so `here` may be followed only
 * from deeper in the same stack. */
struct current_call {
    const char *name;
    struct here *here;
    struct filed *suspect; /* the finding that predicts its failure */
};

extern THREAD_LOCAL struct current_call current_call;

/* What a call or a callback of the program puts back when it returns. */
struct outer_state {
    struct thread_state thread;
    struct current_call call;
};

static inline struct outer_state current_call_enter(struct thread_state thread, struct current_call call)
{
    struct outer_state outer = {thread_state, current_call};
    current_call = call;
    thread_state = thread;
    return outer;
}

static inline void current_call_leave(struct outer_state outer)
{
    thread_state = outer.thread;
    current_call = outer.call;
}

#endif
