#include "model/device.h"

#include "base/host_memory.h"
#include "base/module.h"
#include "common/hash_map.h"
#include "common/heap.h"
#include "common/intern.h"

#include <string.h>

enum { KERNEL_EXEC_TIMEOUT_NV = 0x4005, DEEPEST_PARTITION = 8 };

static const char *ask_string(const struct driver *driver, cl_device_id device, cl_device_info name)
{
    const char *answer = driver_ask_name(driver, (struct text_query){FN_clGetDeviceInfo, device, name});
    return answer ? answer : "unknown";
}

static enum support ask_support(const struct driver *driver, cl_device_id device, cl_device_info name)
{
    cl_bool value = CL_FALSE;
    if (driver->clGetDeviceInfo(device, name, sizeof value, &value, NULL) != CL_SUCCESS)
        return SUPPORT_UNKNOWN;
    return value ? SUPPORT_YES : SUPPORT_NO;
}

static void read_limits(const struct driver *driver, cl_device_id device, struct limits *limits)
{
#define LIMIT(field, query, type)                                           \
    {                                                                       \
        type value = 0;                                                     \
        driver->clGetDeviceInfo(device, query, sizeof value, &value, NULL); \
        limits->field = value;                                              \
    }
#include "model/limits.def"
#undef LIMIT
    size_t items[16] = {0};
    driver->clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items, NULL);
    for (int i = 0; i < 3; i++)
        limits->work_items[i] = items[i];
    limits->name = ask_string(driver, device, CL_DEVICE_NAME);
    limits->images = ask_support(driver, device, CL_DEVICE_IMAGE_SUPPORT);
    if (limits->version >= 300)
        limits->non_uniform = ask_support(driver, device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT);
}

/* A handle from a loader starts with the driver's dispatch table. Under cl_khr_icd 2.0 that may hold nothing
 * but a tag. Such a driver must then have this function, though a loader need not hand it out, and its table
 * is most likely a part of its library too. */
static void note_driver_library(const struct driver *driver, const struct device *device)
{
    void *const *table = NULL;
    void *get_device_info = NULL;
    if (!host_memory_read(&table, device->handle, sizeof table) ||
        !host_memory_read(&get_device_info, table + FN_clGetDeviceInfo, sizeof get_device_info))
        return;
    if (module_at(get_device_info)) {
        module_mark_runtime(get_device_info);
        return;
    }
    module_mark_runtime(table);
    if (device->platform)
        module_mark_runtime(driver->clGetExtensionFunctionAddressForPlatform(
            device->platform, "clIcdGetFunctionAddressForPlatformKHR"));
}

static void read_device(const struct driver *driver, struct device *device)
{
    cl_device_id handle = device->handle;
    cl_device_type type = 0;
    char platform[256] = "";
    driver->clGetDeviceInfo(handle, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    driver->clGetDeviceInfo(handle, CL_DEVICE_PLATFORM, sizeof device->platform, &device->platform, NULL);
    if (device->platform)
        driver->clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
    device->platform_name = intern(platform);
    device->version = ask_string(driver, handle, CL_DEVICE_VERSION);
    device->driver_version = ask_string(driver, handle, CL_DRIVER_VERSION);
    device->is_cpu = type & CL_DEVICE_TYPE_CPU;
    if (device->is_cpu)
        driver->clGetDeviceInfo(handle, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof device->compute_units,
                                &device->compute_units, NULL);
    enum support limited =
        device->is_cpu ? SUPPORT_UNKNOWN : ask_support(driver, handle, KERNEL_EXEC_TIMEOUT_NV);
    device->is_nvidia = limited != SUPPORT_UNKNOWN;
    device->run_time_limit = limited == SUPPORT_YES;
    device->traits = traits_of(platform, device->is_cpu, device->is_nvidia);
    limits_set_version(&device->limits, device->version);
    read_limits(driver, handle, &device->limits);
    device->usage.device = device->limits.name;
    device->usage.capacity = device->limits.global_memory;
    note_driver_library(driver, device);
}

struct device *device_get(const struct driver *driver, cl_device_id handle)
{
    static struct hash_map devices;
    struct device *kept = hash_map_get(&devices, (uintptr_t)handle);
    for (int depth = 0; !kept && depth < DEEPEST_PARTITION; depth++) {
        cl_device_id parent = NULL;
        driver->clGetDeviceInfo(handle, CL_DEVICE_PARENT_DEVICE, sizeof parent, &parent, NULL);
        if (!parent)
            break;
        handle = parent;
        kept = hash_map_get(&devices, (uintptr_t)handle);
    }
    struct device *device = kept || !handle ? NULL : heap_alloc(sizeof *device);
    if (!device)
        return kept;
    device->handle = handle;
    read_device(driver, device);
    kept = hash_map_add(&devices, (uintptr_t)handle, device);
    if (kept != device)
        heap_free(device);
    return kept;
}
