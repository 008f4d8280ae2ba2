/* Compares what two commands really touched, when a footprint is known for one of them or both. */
#ifndef HAZARD_OVERLAP_H
#define HAZARD_OVERLAP_H

#include "hazard/race.h"
#include "model/footprint.h"

/* The footprints are those of the earlier and the later use, or NULL. Sets the race's grade, which is certain
 * only for a byte that both are known to have touched; and its bytes, and the flags that say how each touched
 * them. */
void overlap_judge(struct race *race, const struct footprint *earlier, const struct footprint *later);

/* Set once two commands have been taken not to meet because no sampled byte was in both. */
extern bool overlap_trusted_samples;

#endif
