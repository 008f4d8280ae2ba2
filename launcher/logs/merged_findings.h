/* The findings of all the processes of a set of logs, merged and worst first, with the totals. */
#ifndef LOGS_MERGED_FINDINGS_H
#define LOGS_MERGED_FINDINGS_H

#include "common/hash_map.h"
#include "logs/process.h"
#include "logs/ranks.h"

enum { MOST_NAMED_PROCESSES = 3 };

/* One finding, as any number of processes had it. */
struct group {
    const struct logged_finding *logged; /* the best record of it, by logged_finding_compare */
    uint64_t count, process_count;
    struct process_name named[MOST_NAMED_PROCESSES];
    struct ranks ranks;
    bool has_unranked;
    uint64_t latest_serial;
    /* The first group of a cause leads a list of the others; see common/cause.h. */
    bool is_follower;
    uint64_t follower_count;
    struct group *followers, *last_follower;
    struct group *same_key; /* the next group with this logged_finding_key */
    struct group *next;
};

/* Zeroed, it is empty. */
struct merged_findings {
    bool
        require_checked; /* a process that was not asked to check its launches counts as having missed them */
    struct group *groups;
    struct notice *notices; /* each once */
    uint64_t by_severity[SEVERITY_COUNT];
    uint64_t processes, unfinished, calls, launches, checked_launches, suppressed;
    uint64_t dropped;    /* records of findings for which there was no room; they are in by_severity */
    uint64_t rank_count; /* of the job; 0 if not known */
    bool bounds, many_hosts, has_checked_launch, had_signal;
    struct coverage coverage;
    struct strbuf unfinished_pids; /* the first, as uint64_t */

    const char *first_host;
    struct hash_map by_key, known_notices;
    struct group *last_group;
    struct notice *last_notice;
};

void merged_findings_add(struct merged_findings *merged, const struct process *process);
/* Call after the last process. It sorts the groups, counts them and finds their causes. */
void merged_findings_finish(struct merged_findings *merged);
/* Says so, and returns false, if the run does not meet --require-checked. */
bool merged_findings_meet_requirement(const struct merged_findings *merged);

#endif
