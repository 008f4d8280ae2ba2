/* Who holds what: live objects and bytes by the call site that created them, and each device's ledger. */
#ifndef MODEL_ORIGIN_H
#define MODEL_ORIGIN_H

#include "model/object.h"

/* Device memory that the program has asked for, whether or not the driver has really allocated it. */
struct ledger {
    const char *device;
    uint64_t capacity; /* 0 if unknown */
    _Atomic uint64_t bytes;
    _Atomic uint64_t host_bytes; /* in buffers backed by host memory, which do not count */

    /* The last creation that began with the ledger within its capacity. */
    struct origin *_Atomic tipped_by;
    _Atomic uint64_t tipping_bytes;
};

struct origin {
    const char *call;
    const struct stack *stack;
    enum object_kind kind;
    struct ledger *ledger;
    _Atomic uint64_t live, bytes;
    _Atomic uint64_t peak, rounds, last_round; /* rounds of work in which live passed its peak */
    atomic_bool leaking;                       /* reported as a leak */
    atomic_bool keeps_contexts;                /* its objects keep released contexts alive */
    struct origin *next;
};

void origin_note_creation(struct object *object);
void origin_note_references(const struct object *object, int change);
void origin_note_retirement(const struct object *object);

/* A round of work ends when the program has waited for new launches. */
void origin_note_wait(uint64_t launches);

/* Every origin, as a list that only grows. */
struct origin *origin_first(void);

#endif
