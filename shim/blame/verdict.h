/* Decides from the evidence which commands can have killed the device, and how sure that is. It is a function
 * of plain data. */
#ifndef BLAME_VERDICT_H
#define BLAME_VERDICT_H

#include "common/rules.h"
#include "history/evidence.h"

/* What is known besides the commands. */
struct inquiry {
    bool answered; /* the driver answered every question, so the statuses are fresh */
    bool serial;   /* CLBLAME_SYNC is on */
    enum {
        NO_CRASH,
        CRASHED_IN_KERNEL, /* a kernel of a CPU device crashed the process */
        CRASHED_IN_DRIVER, /* the code of a CPU device's driver did */
        /* The driver of another device called abort(), as some do after a fault. */
        ABORTED_ON_DRIVER_THREAD,
        ABORTED_IN_WAIT,
        ABORTED_IN_OTHER_CALL,
    } crash;
    const char *kernel; /* the name of the kernel that crashed, if that is known */
};

static inline bool inquiry_is_of_abort(struct inquiry inquiry)
{
    return inquiry.crash >= ABORTED_ON_DRIVER_THREAD;
}

enum doubt {
    DOUBT_NO_ANSWER = 1,       /* the driver stopped answering, which is the only sign of a fault */
    DOUBT_HISTORY = 2,         /* commands that history had no room for may have been running */
    DOUBT_UNSEEN = 4,          /* work that history cannot follow was in flight */
    DOUBT_TRANSFER = 8,        /* a transfer may have been running too */
    DOUBT_UNKNOWN_DRIVER = 16, /* its evidence has not been studied */
    DOUBT_DRIVER_CODE = 32,    /* the driver crashed or aborted, which need not be for a fault */
};

struct verdict {
    bool dead; /* something died; if there are no suspects, it was not a command that history kept */
    enum certainty certainty;
    unsigned doubts;
    size_t count;
    const struct pending *suspects; /* oldest first */
    unsigned transfer_count;
    struct command_facts transfers[8]; /* the oldest that may have been running, suspects or not */
};

/* It reorders the evidence, and the suspects are then its first commands. */
struct verdict verdict_from(struct evidence *evidence, struct inquiry inquiry);

#endif
