/* Possible races that a launch's footprint will confirm or dismiss. They wait here until it has run. */
#ifndef HAZARD_SUSPICIONS_H
#define HAZARD_SUSPICIONS_H

#include "hazard/race.h"
#include "model/footprint.h"

/* The footprint to ask of this launch, with a use for the caller; or NULL if none is worth its cost. */
struct footprint *suspicions_want_footprint(const struct ordered_command *launch);
/* The launch has been in a possible race, so later ones from that call will be asked for theirs. */
void suspicions_note_suspect(const struct ordered_command *launch);

/* For a race in which a touch is TOUCH_MEASURED. Its grade is the one to give it if no footprint comes. */
void suspicions_add(const struct race *race);
/* For a command that the driver has refused. */
void suspicions_withdraw(uint64_t serial);

/* Adds to the list the races that are now decided; `at_end`, all of them. */
void suspicions_decide(bool at_end, struct race **races);

#endif
