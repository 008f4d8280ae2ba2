/* Files the findings of queue-race and pending-transfer. No lock may be held. */
#ifndef HAZARD_MESSAGES_H
#define HAZARD_MESSAGES_H

#include "hazard/pending.h"
#include "hazard/race.h"

/* Each takes a list, and frees it. */
void messages_file_races(struct race *races);
void messages_file_transfers(struct pending_transfer *transfers);

#endif
