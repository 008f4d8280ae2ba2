/* Judges one access for all the work-items that make it. */
#ifndef PROOF_ACCESSES_H
#define PROOF_ACCESSES_H

#include "proof/paths.h"

/* One to shared memory, as conflicts.c compares them. */
struct access_record {
    struct form offset; /* in its storage */
    struct interval bounds;
    int64_t bytes;
    enum site_kind kind;
    unsigned facts, storage;
    bool is_local;
    uint64_t phases;
};

/* Fails the proof if it may be faulty. For races, it adds a record to prover.accesses. */
void accesses_judge(struct prover *prover, struct path *path, const struct protocol_step *access,
                    const struct value *pointer);

#endif
