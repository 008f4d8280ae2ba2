/* Puts a verdict, or a command that runs long, into the words of a finding. */
#ifndef BLAME_FAULT_MESSAGE_H
#define BLAME_FAULT_MESSAGE_H

#include "blame/verdict.h"
#include "common/clock.h"
#include "report/finding.h"

/* No driver says what its run-time limit is. The shortest in use is 2 s. */
#define NEAR_RUN_TIME_LIMIT SECOND

/* A device-fault or watchdog finding, for a verdict with suspects. */
struct finding *fault_message_for_verdict(const struct verdict *verdict, struct inquiry inquiry);
struct finding *fault_message_stack_overflow(const struct verdict *verdict);
struct finding *fault_message_refusal(const struct pending *pending);
struct finding *fault_message_near_limit(const struct pending *pending);
struct finding *fault_message_hang(const struct pending *pending);

/* Adds what keeps a verdict from being proof. */
void fault_message_add_doubts(struct finding *finding, unsigned doubts);
struct finding *fault_message_hang_among(const struct pending *run, size_t count, uint64_t ran);

#endif
