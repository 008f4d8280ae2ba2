/* The way into libsimgpu.so, for an ICD loader. SIMGPU_PERSONALITY chooses what it plays. */
#include "device.h"
#include "dispatch.h"

#include <pthread.h>

static void start(void)
{
    const char *name = getenv("SIMGPU_PERSONALITY");
    dispatch_start(name ? name : "nvidia");
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return device_list_platforms(room, platforms, count);
}

static cl_int set_dispatch_data(cl_platform_id platform, void *data)
{
    REQUIRE(PLATFORM, platform);
    ((struct object *)the_platform)->dispatch_data = data;
    ((struct object *)the_device)->dispatch_data = data;
    object_dispatch_data = data;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    if (!name)
        return NULL;
    /* A loader uses these two only if it also finds the tag in the table. */
    if (strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        return dispatch_function;
    if (strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0)
        return set_dispatch_data;
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return clGetPlatformIDs;
    return strcmp(name, "clGetPlatformInfo") == 0 ? clGetPlatformInfo : NULL;
}
