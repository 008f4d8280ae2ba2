/* What a set of logs holds, process by process. Zeroed, it is empty. */
#ifndef LOGS_LOG_SET_H
#define LOGS_LOG_SET_H

#include "common/coverage.h"
#include "common/hash_map.h"
#include "logs/parse_finding.h"

struct notice {
    const char *message;
    struct notice *next;
};

/* Any string may be NULL. */
struct process {
    uint64_t pid;
    const char *program, *host, *folder;
    const char *tag;                 /* the value of CLBLAME_TAG that it was given */
    struct logged_finding *findings; /* each finding once, as its best record */
    struct notice *notices;
    struct coverage *coverage; /* NULL if nothing was missed */
    bool built_twin;
    bool ended; /* it wrote a summary, which has the numbers below */
    bool bounds;
    uint64_t calls, launches, checked_launches, suppressed;
    struct process *next;
};

struct log_set {
    struct process *first, *last;
    struct hash_map current; /* by log and pid */
};

/* Takes in a record of the log with that number. False if it lacks what its type must have.
 * Types that are not known are passed over. */
bool log_set_add(struct log_set *logs, unsigned log, json_object *record);

/* Leaves out the processes that were given another value of CLBLAME_TAG. */
void log_set_keep_only(struct log_set *logs, const char *tag);

#endif
