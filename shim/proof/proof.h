/* Proves, from a kernel's steps and one launch's numbers, that the checks inside the kernel would find
 * nothing. It is a function of plain data, and in doubt it says no.
 *
 *     forms.c      affine forms, and their bounds
 *     values.c     the arithmetic of OpenCL C on those
 *     paths.c      what is known at one point of the kernel, and how branches part and join
 *     walk.c       goes through the steps, for all work-items at once
 *     accesses.c   judges each access: its bounds, and whether its memory is written
 *     conflicts.c  compares the accesses with each other, for races */
#ifndef PROOF_PROOF_H
#define PROOF_PROOF_H

#include "common/steps.h"
#include "proof/question.h"

/* Whether `count` steps, which may come from a file, start with a tree that those below can follow. */
bool proof_can_read(const struct protocol_step *steps, size_t count, size_t argument_count);
/* A bit for each integer argument whose value they use. */
uint64_t proof_used_arguments(const struct protocol_step *steps);

/* Fills in, for each argument, the bytes outside `written` that the launch is sure to write; it writes no
 * others. *effort is the most work that it may do, at about 30 ns a unit, and loses what it did. */
bool proof_holds(const struct protocol_step *steps, const struct proof_launch *launch,
                 struct proof_bytes *fills, int64_t *effort);

#endif
