/* The way into libmockcl.so, which stands in for both loader and driver and always plays the mock. */
#include "device.h"
#include "dispatch.h"

__attribute__((constructor)) static void start(void)
{
    dispatch_start("mock");
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return device_list_platforms(room, platforms, count);
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return clGetExtensionFunctionAddressForPlatform(the_platform, name);
}
