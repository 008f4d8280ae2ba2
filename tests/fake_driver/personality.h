/* The drivers that this one can play. README.md describes each. */
#ifndef SIMGPU_PERSONALITY_H
#define SIMGPU_PERSONALITY_H

#include "support.h"

/* What the program sees once a fault has killed the device. */
enum loss {
    /* Waits and status queries return errors. */
    LOSS_ERRORS,
    /* Waits block, and a thread of the HSA library aborts. */
    LOSS_HSA_ABORTS,
    /* Only a wait finds out. It then returns an error, or aborts. */
    LOSS_HANG,
    LOSS_WAITER_ABORTS,
    /* Every event of a batch fails, finished or not; or some of the finished ones do. */
    LOSS_BATCH_FAILS,
    LOSS_SCATTERED,
};

/* What an out-of-order queue does: nothing special; pass the commands that wait for an event; also run
 * several at once; also start them in any order. */
enum order { ORDER_IGNORED, ORDER_PASSING, ORDER_OVERLAPPING, ORDER_ANY };

struct personality {
    const char *name;

    const char *platform_name, *platform_vendor, *platform_version, *icd_suffix;
    const char *device_name, *device_vendor, *device_version, *driver_version;
    /* An extension's functions are offered if it is listed here. */
    const char *extensions;
    cl_uint vendor_id;

    /* The defaults of the settings with these names. */
    cl_ulong memory, local_memory, group_size;
    cl_ulong seed;
    /* What the kernel and the device state as their largest group. Launches are held to group_size, which is
     * also what 0 stands for. */
    size_t kernel_group_size, device_group_size;

    enum loss loss;
    enum order out_of_order;
    /* Nothing starts before a flush or a wait. */
    bool needs_flush;
    /* Statuses on an in-order queue change only when all the commands before a flush have finished. */
    bool has_batches;
    /* Otherwise a command is CL_SUBMITTED until it is complete. */
    bool shows_running;
    /* All queues feed one engine, in the order of submission. */
    bool one_engine;
    /* A launch with too much local memory fails only in its event, and a failed event troubles neither its
     * own queue nor a blocking call. */
    bool hides_failures;
    /* After a failed command, every later one of its queue fails too. */
    bool failures_spread;
    /* A forked child gets no copy of buffers and SVM. */
    bool memory_skips_fork;
    bool fine_svm, device_queues;
    /* NVIDIA's ways with registers, local memory, CL_RGB, the third dimension and argument information. */
    bool nvidia_quirks;

    /* Commands run as they are enqueued. There is no PoCL, no thread and no lock, and an object keeps no
     * other alive. */
    bool immediate;
    /* Commands do nothing, launches are not checked, and buffers have no bytes. */
    bool runs_nothing;
    /* A released handle, unless it is an event's, is given out again only after thousands of others. */
    bool delays_handle_reuse;
    /* The kernels of every program when there is no PoCL, or NULL for any name. */
    const char *kernel_names;
};

static inline bool personality_hangs(const struct personality *personality)
{
    return personality->loss == LOSS_HANG || personality->loss == LOSS_WAITER_ABORTS;
}

static inline bool personality_fails_batches(const struct personality *personality)
{
    return personality->loss == LOSS_BATCH_FAILS || personality->loss == LOSS_SCATTERED;
}

/* NULL if there is none of that name. */
const struct personality *personality_find(const char *name);

#endif
