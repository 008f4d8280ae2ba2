/* The findings of all the processes of a journal, merged and worst first, with the totals. */
#ifndef LOGS_DIGEST_H
#define LOGS_DIGEST_H

#include "logs/journal.h"

enum { MOST_NAMED_PROCESSES = 3 };

/* One finding, as any number of processes had it. */
struct group {
    const struct entry *entry;     /* the most telling */
    const struct process *process; /* whose that is */
    uint64_t count, process_count;
    const struct process *named[MOST_NAMED_PROCESSES], *latest;
    struct group *sibling; /* has the same key */
    struct group *next;
};

struct digest {
    struct group *groups;
    struct notice *notices; /* each once */
    uint64_t by_severity[SEVERITY_COUNT];
    uint64_t processes, unfinished, calls, launches, checked_launches, suppressed;
    bool bounds, many_hosts;
};

/* The digest points into the journal. */
void digest_make(struct digest *digest, const struct journal *journal);

#endif
