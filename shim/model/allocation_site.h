/* Who holds what: live objects and bytes by the call site that created them, and each device's total. */
#ifndef MODEL_ALLOCATION_SITE_H
#define MODEL_ALLOCATION_SITE_H

#include "common/frames.h"
#include "model/object_kind.h"

#include <stdatomic.h>

/* Device memory that the program has asked for, whether or not the driver has really allocated it. */
struct memory_usage {
    const char *device;
    uint64_t capacity; /* 0 if unknown */
    _Atomic uint64_t bytes;
    _Atomic uint64_t host_bytes; /* in buffers backed by host memory, which do not count */

    /* The last creation that began with `bytes` within the capacity. */
    struct allocation_site *_Atomic tipped_by;
    _Atomic uint64_t tipping_bytes;
};

struct allocation_site {
    const char *call;
    const struct stack *stack;
    enum object_kind kind;
    struct memory_usage *usage;
    _Atomic uint64_t live, bytes;
    _Atomic uint64_t peak, rounds, last_round; /* rounds of work in which live passed its peak */
    _Atomic uint64_t since_peak;               /* creations since then; threads may lose a few */
    atomic_bool leaking;                       /* reported as a leak */
    atomic_bool keeps_contexts;                /* its objects keep released contexts alive */
    struct allocation_site *next;
};

/* Counts a new object under its site, and returns that. NULL when out of memory, which the others accept. */
struct allocation_site *allocation_site_note_creation(const char *call, const struct stack *stack,
                                                      enum object_kind kind, struct memory_usage *usage,
                                                      uint64_t device_bytes);
/* `change` is -1 for the program's last release of an object, and 1 if it retains it again. */
void allocation_site_note_references(struct allocation_site *site, int change);
void allocation_site_note_retirement(struct allocation_site *site, uint64_t device_bytes);

/* A round of work ends when the program has waited for new launches. */
void allocation_site_note_wait(uint64_t launches);

/* Every site, as a list that only grows. */
struct allocation_site *allocation_site_first(void);

#endif
