/* Follows one command: its place in the order, the memory that it touches, and the host memory that it is
 * lent. The caller holds order_lock. */
#ifndef HAZARD_COMMANDS_H
#define HAZARD_COMMANDS_H

#include "hazard/pending.h"
#include "hazard/storage.h"

/* What is to be reported once the lock is dropped. */
struct faults {
    struct race *races;
    struct pending_transfer *transfers;
};

void commands_note_memory(struct memory *memory);

/* Before the driver sees the command, and when the call has returned. Its race is given out only by the
 * second, if the driver took it. */
void commands_begin(const struct enqueue *enqueue, struct faults *faults);
void commands_end(const struct enqueue *enqueue, bool accepted, struct faults *faults);
/* Comes before commands_end, and needs no lock. True if that has nothing left to do. */
bool commands_end_simply(const struct enqueue *enqueue, bool accepted);

/* The program has waited for these. With `exactly` false, some of them may not have been part of the wait. */
void commands_note_finished(const struct awaited *awaited, bool exactly, bool failed, struct faults *faults);

#endif
