/* The physical devices in use. Each is read from its driver once, and lasts for ever. */
#ifndef MODEL_DEVICE_H
#define MODEL_DEVICE_H

#include "driver/driver.h"
#include "model/allocation_site.h"
#include "model/limits.h"
#include "model/traits.h"

struct device {
    cl_device_id handle;
    cl_platform_id platform;
    const char *platform_name, *version, *driver_version;
    bool is_cpu;           /* its kernels run inside this process */
    bool is_nvidia;        /* its driver knows the next query */
    bool run_time_limit;   /* CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV */
    cl_uint compute_units; /* of a CPU */
    const struct traits *traits;
    struct limits limits;
    struct memory_usage usage;
    atomic_bool announced, had_command;
};

/* For a sub-device, the device that it is a part of. NULL when out of memory. */
struct device *device_get(const struct driver *driver, cl_device_id handle);

#endif
