/* The way in for the ICD loader. */
#include "null.h"

#include <string.h>

#define EXPORT __attribute__((visibility("default")))

cl_icd_dispatch null_dispatch;
struct object null_platform = {&null_dispatch}, null_device = {&null_dispatch};

static cl_int list_one(void *item, cl_uint room, void **items, cl_uint *count)
{
    if (items && room)
        items[0] = item;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return list_one(&null_platform, room, (void **)platforms, count);
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                          cl_uint *count)
{
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return CL_DEVICE_NOT_FOUND;
    return list_one(&null_device, room, (void **)devices, count);
}

EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return get_platforms;
    return strcmp(name, "clGetPlatformInfo") == 0 ? queries_platform : NULL;
}

static void *platform_extension_function(cl_platform_id platform, const char *name)
{
    return clGetExtensionFunctionAddress(name);
}

static cl_int decline(void)
{
    return CL_INVALID_OPERATION;
}

/* The other functions stay NULL: a benchmark that needs one should crash, not time a refusal. */
__attribute__((constructor)) static void fill_dispatch_table(void)
{
    null_dispatch.clGetDeviceIDs = get_devices;
    null_dispatch.clGetExtensionFunctionAddressForPlatform = platform_extension_function;
    null_dispatch.clGetMemObjectInfo = (void *)decline;
    null_dispatch.clGetProgramInfo = (void *)decline;
    null_dispatch.clGetProgramBuildInfo = (void *)decline;
    objects_install();
    commands_install();
    queries_install();
}
