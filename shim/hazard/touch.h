/* The memory that a command reads and writes, as a list of touches. */
#ifndef HAZARD_TOUCH_H
#define HAZARD_TOUCH_H

#include "model/enqueue.h"

enum touch_flag {
    TOUCH_WRITES = 1 << 0,
    TOUCH_CERTAIN = 1 << 1,    /* of every byte; otherwise a kernel has the memory as an argument */
    TOUCH_UNDECLARED = 1 << 2, /* nothing says whether that argument is an input or an output */
    TOUCH_ATOMIC = 1 << 3,     /* the kernel uses it only through atomic functions */
    TOUCH_MAPS = 1 << 4,       /* it is the host that reads or writes, between a map and its unmap */
    TOUCH_MEASURED = 1 << 5,   /* the launch's footprint has been asked for, and would cover this argument */
};

static inline bool touch_flags_conflict(unsigned one, unsigned other)
{
    return (one | other) & TOUCH_WRITES && !(one & other & TOUCH_ATOMIC);
}

/* It points to nothing that can be freed. */
struct touch {
    struct region region;          /* in the buffer that owns the storage; or addresses, for the host */
    struct byte_range recent_part; /* of an input: the part that was last uploaded for it, if any */
    uint64_t number;               /* of the object that the command names; 0 for the host's memory */
    unsigned short argument;
    unsigned char kind, flags;
};

static inline unsigned char touch_flags_of_argument(const struct launch *launch, unsigned index,
                                                    const struct memory *memory)
{
    const struct declaration *declared = &launch->kernel->signature->at[index];
    uint64_t bit = index < 64 ? UINT64_C(1) << index : 0;
    if (declared->read_only || memory->flags & CL_MEM_READ_ONLY || launch->kernel->inputs & bit)
        return 0;
    if (launch->kernel->atomics & bit)
        return TOUCH_WRITES | TOUCH_ATOMIC;
    bool undeclared = declared->kind == DECLARED_UNKNOWN && !(memory->flags & CL_MEM_WRITE_ONLY);
    return TOUCH_WRITES | (undeclared ? TOUCH_UNDECLARED : 0);
}

/* How many touches the command may have. */
static inline unsigned touch_count(const struct enqueue *enqueue)
{
    if (!enqueue->launch)
        return enqueue->movement ? 2 : 0;
    const struct work *work = &enqueue->launch->work;
    for (unsigned i = 0; work->has_global && i < work->dimensions; i++)
        if (!work->global[i])
            return 0;
    return work->has_global ? enqueue->launch->kernel->signature->count : 0;
}

/* Fills in one of them, and the owner of its storage, or NULL for the host. False if there is none with this
 * index. An unmap has none here, since only its map says what it writes. */
bool touch_of(const struct enqueue *enqueue, unsigned index, struct touch *touch, struct memory **owner);

#endif
