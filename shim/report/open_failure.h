/* Failures that the program may yet get past, such as a build that it will try again with other options. Each
 * is logged at once as a note, and is open until it is closed as handled or raised to an error. */
#ifndef REPORT_OPEN_FAILURE_H
#define REPORT_OPEN_FAILURE_H

#include "report/report.h"

enum goal {
    GOAL_CONTEXT,
    GOAL_QUEUE,
    GOAL_SAMPLER,
    GOAL_MEMORY,
    GOAL_PROGRAM,
    GOAL_BUILD,
    GOAL_KERNEL,
    GOAL_LAUNCH,
    GOAL_COMMAND,
    GOAL_HINT
};

/* What a call tries to do. */
struct goal_attempt {
    enum goal goal;
    uint64_t subject; /* stands for the source, program or kernel; 0 for any */
    uint64_t manner;  /* stands for the group size of a launch */
    const struct stack *stack;
    unsigned thread;
    uint64_t launches; /* so far in the process */
};

enum outlook {
    OUTLOOK_OPEN,    /* an error unless something more happens */
    OUTLOOK_EXCUSED, /* handled if the program goes on to a launch, or exits with 0 */
    OUTLOOK_DOUBTED, /* handled if the program exits with 0 and has no other error */
    OUTLOOK_HANDLED,
    OUTLOOK_IGNORED, /* an error now */
};

/* How many are undecided. While it is 0, no call needs to be looked at. */
extern atomic_uint open_failure_count;

/* Takes an error finding, like report_file. */
struct filed *open_failure_file(struct finding *finding, struct goal_attempt attempt, enum outlook outlook);

/* Gives each undecided failure the outlook that `judge` returns. It runs under a lock. */
typedef enum outlook (*open_failure_judge)(const struct goal_attempt *failed, enum outlook outlook,
                                           const void *evidence);
void open_failure_review(open_failure_judge judge, const void *evidence);

/* For when the program uses what the call failed to make, even if the failure seemed handled. */
void open_failure_raise(const struct filed *filed);
/* For the end of the process: `succeeded` if it exits with 0, and not if it crashes. */
void open_failure_settle(bool succeeded);

/* Findings that are no errors yet, and would be if the process exited now with 0. */
unsigned open_failure_unexcused(void);
/* For a forked child. */
void open_failure_reset(void);

#endif
