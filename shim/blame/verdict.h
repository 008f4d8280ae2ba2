/* Decides from the evidence which commands can have killed the device, and how sure that is. A function of
 * plain data; docs/architecture.md gives the reasoning. */
#ifndef BLAME_VERDICT_H
#define BLAME_VERDICT_H

#include "common/rules.h"
#include "history/evidence.h"

struct inquiry {
    bool answered; /* the driver answered every question, so the evidence is fresh */
    bool crashed;  /* the process crashed in a kernel, which therefore still counts as running */
};

enum doubt {
    DOUBT_NO_ANSWER = 1,  /* the driver stopped answering */
    DOUBT_HISTORY = 2,    /* commands that history had no room for were in flight */
    DOUBT_UNSEEN = 4,     /* work that history cannot follow was in flight */
    DOUBT_RIVALS = 8,     /* other launches of an out-of-order queue were in flight */
    DOUBT_FOLLOWERS = 16, /* the suspect may have finished, and a launch behind it died */
    DOUBT_TRANSFER = 32,  /* a transfer is unfinished too */
};

struct verdict {
    bool dead; /* something died; if there are no suspects, it was not a command that history kept */
    enum certainty certainty;
    unsigned doubts;
    unsigned count; /* at most one for each queue, oldest first */
    const struct pending *suspects[EVIDENCE_MOST_QUEUES];
};

struct verdict verdict_from(const struct evidence *evidence, struct inquiry inquiry);

#endif
