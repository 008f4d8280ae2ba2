/* Sorts the records of a set of logs by process, and merges each process when no more can come for it, so
 * that memory does not grow with the size of the logs. Zeroed, it is empty. */
#ifndef LOGS_LOG_SET_H
#define LOGS_LOG_SET_H

#include "logs/merged_findings.h"

struct log_set {
    const char *tag; /* if set, processes that were given another value of CLBLAME_TAG are left out */
    struct merged_findings merged;

    /* The processes of the log that is being read. */
    struct held_process *first, *last;
    struct hash_map by_pid;
    uint64_t serial, held, records_since_merge;
};

/* False if the record lacks what its type must have. Types that are not known are passed over. */
bool log_set_add(struct log_set *logs, json_object *record);
/* Call at the end of each log. */
void log_set_end_log(struct log_set *logs);

#endif
