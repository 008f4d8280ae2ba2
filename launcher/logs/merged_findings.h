/* The findings of all the processes of a set of logs, merged and worst first, with the totals. */
#ifndef LOGS_MERGED_FINDINGS_H
#define LOGS_MERGED_FINDINGS_H

#include "logs/log_set.h"

enum { MOST_NAMED_PROCESSES = 3 };

/* One finding, as any number of processes had it. */
struct group {
    const struct logged_finding *logged; /* the best record of it, by logged_finding_compare */
    const struct process *process;       /* whose that is */
    uint64_t count, process_count;
    const struct process *named[MOST_NAMED_PROCESSES], *latest;
    struct group *same_key; /* the next group with this logged_finding_key */
    struct group *next;
};

struct merged_findings {
    struct group *groups;
    struct notice *notices; /* each once */
    uint64_t by_severity[SEVERITY_COUNT];
    uint64_t processes, unfinished, calls, launches, checked_launches, suppressed;
    bool bounds, many_hosts, has_checked_launch;
    struct coverage coverage;
};

/* The result points into the logs. With `require_checked`, a process that was not asked to check its launches
 * counts as having missed them. */
void merge_findings(struct merged_findings *merged, const struct log_set *logs, bool require_checked);
/* Says so, and returns false, if the run does not meet --require-checked. */
bool merged_findings_meet_requirement(const struct merged_findings *merged);

#endif
