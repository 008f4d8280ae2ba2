/* Compares the accesses that a proof has recorded, each with itself too. */
#ifndef PROOF_CONFLICTS_H
#define PROOF_CONFLICTS_H

#include "proof/paths.h"

/* Whether no two work-items can race. */
bool conflicts_are_impossible(struct prover *prover);

#endif
