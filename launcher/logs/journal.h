/* What a set of logs holds, process by process. Zeroed, it is empty. */
#ifndef LOGS_JOURNAL_H
#define LOGS_JOURNAL_H

#include "common/hash_map.h"
#include "logs/entry.h"

struct notice {
    const char *message;
    struct notice *next;
};

/* Any string may be NULL. */
struct process {
    uint64_t pid;
    const char *program, *host, *folder;
    const char *tag;       /* the value of CLBLAME_TAG that it was given */
    struct entry *entries; /* each finding once, as its most telling record */
    struct notice *notices;
    bool ended; /* it wrote a summary, which has the numbers below */
    bool bounds;
    uint64_t calls, launches, checked_launches, suppressed;
    struct process *next;
};

struct journal {
    struct process *first, *last;
    struct hash_map current; /* by log and pid */
};

/* Takes in a record of the log with that number. False if it lacks what its type must have.
 * Types that are not known are passed over. */
bool journal_add(struct journal *journal, unsigned log, const struct json *record);

/* Leaves out the processes that were given another value of CLBLAME_TAG. */
void journal_keep_only(struct journal *journal, const char *tag);

#endif
