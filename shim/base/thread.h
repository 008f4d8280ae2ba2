/* What clblame knows of the current thread, and the threads that it starts itself. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include "common/thread_number.h"

#include <stdbool.h>
#include <stdint.h>

enum activity {
    ACTIVITY_PROGRAM, /* the program's code, or a thread that clblame has never seen */
    ACTIVITY_OWN,     /* clblame's work, its private driver calls included */
    ACTIVITY_FORWARD, /* the driver, working on a call of the program */
};

/* A jump out of a signal handler skips our frames and leaves this behind, so `here` may be followed only
 * from deeper in the same stack. */
struct thread_state {
    enum activity activity;
    bool in_callback;
    const char *call;  /* the call being forwarded */
    struct here *here; /* and its place, on the stack */
    void *suspect;     /* the filed finding that predicts its failure */
};

extern THREAD_LOCAL struct thread_state thread_state;

/* Starts a detached thread that takes none of the program's signals. */
bool thread_start(const char *name, void (*body)(void *), void *argument);

#endif
