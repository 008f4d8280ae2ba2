/* What history keeps of one command, as plain data. */
#ifndef HISTORY_COMMAND_H
#define HISTORY_COMMAND_H

#include "model/blockers.h"
#include "model/enqueue.h"

/* A command's place in history. Sequence numbers count all commands of the process; 0 is no command. */
struct position {
    uint64_t queue; /* its number */
    uint64_t sequence;
    uint64_t follows; /* if it has finished, so has everything on its queue up to this number */
    struct blockers blockers;
};

/* What the driver last said of a command. */
enum progress {
    PROGRESS_UNKNOWN,
    PROGRESS_QUEUED,
    PROGRESS_SUBMITTED, /* NVIDIA says this of a running command too */
    PROGRESS_RUNNING,
    PROGRESS_COMPLETE,
    PROGRESS_FAILED,
    PROGRESS_REFUSED, /* it was accepted, and then failed with the device alive */
};

struct command_facts {
    enum command_kind kind;
    const char *call;
    const struct stack *stack;
    struct position position;
    uint64_t enqueued_after; /* its queue's commands up to this number reached the driver first */
    struct position after;   /* the newest command that it waits for, other than by the order of its queue */
    uint64_t suspect_key;    /* of the finding that predicts its failure, or 0 */
    struct host_range host;  /* that a transfer goes on using after its call has returned */
    /* Launches only. */
    bool is_twin;     /* a checked twin runs in the kernel's place */
    bool is_harmless; /* see struct enqueue_note */
    uint64_t launch;
    const struct signature *signature;
    struct work work;
};

#endif
