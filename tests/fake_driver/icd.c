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

void *clGetExtensionFunctionAddress(const char *name)
{
    if (name && strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return clGetPlatformIDs;
    return name && strcmp(name, "clGetPlatformInfo") == 0 ? clGetPlatformInfo : NULL;
}
