/* What history keeps of one command, as plain data. */
#ifndef HISTORY_COMMAND_H
#define HISTORY_COMMAND_H

#include "model/event.h"
#include "model/launch.h"

enum command_kind {
    COMMAND_TRANSFER, /* anything that runs none of the program's code on the device */
    COMMAND_LAUNCH,
    COMMAND_OPAQUE, /* may run kernels that clblame cannot see, such as a command buffer */
    COMMAND_MARKER, /* these two only order other commands, and are not kept */
    COMMAND_BARRIER,
};

/* What the driver last said of a command. */
enum progress {
    PROGRESS_UNKNOWN,
    PROGRESS_QUEUED,
    PROGRESS_SUBMITTED, /* NVIDIA says this of a running command too */
    PROGRESS_RUNNING,
    PROGRESS_COMPLETE,
    PROGRESS_FAILED,
};

struct command_facts {
    enum command_kind kind;
    const char *call;
    const struct stack *stack;
    struct position position;
    struct position after; /* the newest command of another queue that it waits for */
    void *suspect;         /* the filed finding that predicts its failure */
    struct host_range {    /* that a transfer reads or writes */
        const void *start;
        size_t size;
    } host;
    /* Launches only. */
    uint64_t launch;
    const struct signature *signature;
    struct work work;
};

#endif
