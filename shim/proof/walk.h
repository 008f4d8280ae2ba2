/* Goes through a kernel's steps for all work-items at once, and has each access judged. */
#ifndef PROOF_WALK_H
#define PROOF_WALK_H

#include "proof/paths.h"

void walk_kernel(struct prover *prover, const struct protocol_step *steps);

#endif
