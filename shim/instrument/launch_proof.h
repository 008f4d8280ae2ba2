/* Asks proof/ whether a launch can do without its twin, and remembers the answers for each kernel. */
#ifndef INSTRUMENT_LAUNCH_PROOF_H
#define INSTRUMENT_LAUNCH_PROOF_H

#include "instrument/twin.h"
#include "model/launch.h"
#include "proof/proof.h"

/* What a proven launch writes of memory that was unwritten. */
struct launch_fills {
    unsigned count;
    unsigned char arguments[4];
    struct proof_bytes bytes[4];
};

/* Whether no check that is on could find anything in this launch. All its arguments must be set. */
bool launch_proof_holds(const struct launch *launch, const struct twin *twin, struct twin_kernel *kernel,
                        struct launch_fills *fills);
/* Whether a launch for which that holds can also be taken neither to fault nor to run long. */
bool launch_proof_is_harmless(const struct launch *launch, struct twin_kernel *kernel);

#endif
