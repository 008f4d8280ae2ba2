/* What the records of one process say. */
#ifndef LOGS_PROCESS_H
#define LOGS_PROCESS_H

#include "common/coverage.h"
#include "logs/parse_finding.h"

struct notice {
    const char *message;
    bool is_about_options;
    struct notice *next;
};

/* One finding of the process, by its best record. */
struct occurrence {
    struct logged_finding *logged; /* shared with other processes; see finding_store.h */
    uint64_t count;
    uint32_t id;  /* 0 if not known */
    bool is_open; /* a failure that the program has not got past */
};

/* Any string may be NULL. */
struct process_name {
    uint64_t pid;
    const char *program, *host;
};

struct process {
    struct process_name name;
    const char *folder, *script; /* where it started, and the Python script that it ran */
    uint64_t serial;             /* from 1, in the order in which they were read */
    bool has_rank;
    uint64_t rank, rank_count;

    struct occurrence *findings;
    uint32_t finding_count, finding_room, highest_id;
    uint64_t dropped[SEVERITY_COUNT]; /* records for which there was no room */
    struct notice *notices;
    struct coverage *coverage; /* NULL if nothing was missed */
    bool built_twin, had_signal;
    bool ended; /* it wrote a summary, which has the numbers below */
    bool bounds;
    uint64_t calls, launches, checked_launches, suppressed;
};

/* Whether records of this type say anything about a process. */
bool process_takes(const char *type);
/* False if the record lacks what its type must have. */
bool process_add(struct process *process, const char *type, json_object *record);
void process_clear(struct process *process);

#endif
