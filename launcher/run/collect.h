/* Gets the JSON records of one run's processes: from a temporary log, or from where the user wants them. */
#ifndef RUN_COLLECT_H
#define RUN_COLLECT_H

#include "logs/log_set.h"

struct collector {
    struct strbuf pattern; /* the value of CLBLAME_JSON; empty if that log cannot be read back */
    struct strbuf tag;
    bool temporary;
    struct hash_map sizes; /* of the logs that were there before */
};

/* Sets CLBLAME_JSON. Exits with a message if no log could be written there. */
void collect_start(struct collector *collector);

/* Reads what the run has logged, and removes a temporary log that no process still needs. */
void collect_finish(struct collector *collector, struct log_set *logs);

#endif
