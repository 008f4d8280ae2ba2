/* The drivers that this one can play. README.md describes each. */
#ifndef SIMGPU_PERSONALITY_H
#define SIMGPU_PERSONALITY_H

#include "support.h"

struct personality {
    const char *name;

    const char *platform_name, *platform_vendor, *platform_version, *icd_suffix;
    const char *device_name, *device_vendor, *device_version, *driver_version;
    /* An extension's functions are offered if it is listed here. */
    const char *extensions;
    cl_uint vendor_id;

    /* The defaults of the settings with these names. */
    cl_ulong memory, local_memory, group_size;
    /* What CL_KERNEL_WORK_GROUP_SIZE says. */
    size_t kernel_group_size;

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

/* NULL if there is none of that name. */
const struct personality *personality_find(const char *name);

#endif
