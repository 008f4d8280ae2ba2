/* The findings of all processes, of which those that would be shown alike are kept once. */
#ifndef LOGS_FINDING_STORE_H
#define LOGS_FINDING_STORE_H

#include "logs/parse_finding.h"

/* Takes a finding of the process with that serial, and returns the one that stands for it from now on. NULL
 * if it is new and there is no room. */
struct logged_finding *finding_store_keep(struct logged_finding *parsed, uint64_t serial);

/* The same finding as an error, which an open failure counts as. */
const struct logged_finding *finding_store_raised(struct logged_finding *logged);

#endif
