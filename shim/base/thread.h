/* What the current thread is doing, and the threads that clblame starts itself. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include "common/thread_number.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum activity {
    ACTIVITY_PROGRAM, /* the program's code, or a thread that clblame has never seen */
    ACTIVITY_OWN,     /* clblame's work, its private driver calls included */
    ACTIVITY_FORWARD, /* the driver, working on a call of the program */
};

struct thread_state {
    enum activity activity;
    bool in_callback;
    bool waiting;     /* the driver's call that it is in waits for the device */
    bool is_programs; /* the program started it: it has called OpenCL from outside any callback */
};

extern THREAD_LOCAL struct thread_state thread_state;

/* Starts a detached thread that takes none of the program's signals. */
bool thread_start(const char *name, void (*body)(void *), void *argument);

/* Work that may never end. It adds to *progress to show that it is still getting somewhere. */
typedef void (*thread_job)(void *argument, atomic_uint *progress);

/* Runs a job on a new thread and waits for it. False if it made no progress for `patience` nanoseconds; it is
 * then left running, so `argument` must not be on the stack. If no thread can be started, it runs here. */
bool thread_run_job(const char *name, thread_job job, void *argument, uint64_t patience);

#endif
