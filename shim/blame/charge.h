/* Puts a verdict, or a command that runs long, into the words of a finding. */
#ifndef BLAME_CHARGE_H
#define BLAME_CHARGE_H

#include "base/clock.h"
#include "blame/verdict.h"
#include "report/finding.h"

/* No driver says what its run-time limit is. The shortest in use is 2 s. */
#define NEAR_RUN_TIME_LIMIT SECOND

/* A device-fault or watchdog finding, for a verdict with suspects. */
struct finding *charge_death(const struct verdict *verdict, struct inquiry inquiry);
struct finding *charge_near_limit(const struct pending *pending);
struct finding *charge_hang(const struct pending *pending);

/* Adds what keeps a verdict from being proof. */
void charge_add_doubts(struct finding *finding, unsigned doubts);

#endif
