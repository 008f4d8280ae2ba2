/* The way in for the ICD loader. Every PoCL object points to one dispatch table, so replacing entries
 * of that table puts the driver in front of all of them, and what it leaves alone goes to PoCL. */
#include "engine.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

cl_icd_dispatch pocl;
cl_device_id the_device;
static cl_platform_id the_platform;

static void *extension_function(const char *name);

static void start_pocl(void)
{
    /* Kernels of several queues must be able to run side by side, however few cores there are. */
    setenv("POCL_MAX_PTHREAD_COUNT", "4", 0);
    void *library = dlopen("libpocl.so.2", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fprintf(stderr, "simgpu: %s\n", dlerror());
        return;
    }
    void *(*look_up)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
    clIcdGetPlatformIDsKHR_fn get_platforms = look_up ? look_up("clIcdGetPlatformIDsKHR") : NULL;
    if (!get_platforms || get_platforms(1, &the_platform, NULL) != CL_SUCCESS)
        return;
    pocl = **(cl_icd_dispatch **)the_platform;
    pocl.clGetDeviceIDs(the_platform, CL_DEVICE_TYPE_CPU, 1, &the_device, NULL);
}

static void *platform_extension_function(cl_platform_id platform, const char *name)
{
    return platform == the_platform ? extension_function(name) : NULL;
}

static void start(void)
{
    settings_read();
    fault_catch_in_workers(start_pocl);
    if (!the_device)
        return;

    cl_icd_dispatch *table = *(cl_icd_dispatch **)the_platform;
    size_t into_page = (uintptr_t)table % getpagesize();
    if (mprotect((char *)table - into_page, into_page + sizeof *table, PROT_READ | PROT_WRITE) != 0)
        abort();
    table->clGetExtensionFunctionAddress = extension_function;
    table->clGetExtensionFunctionAddressForPlatform = platform_extension_function;
    device_install(table);
    context_install(table);
    memory_install(table);
    program_install(table);
    kernel_install(table);
    queue_install(table);
    event_install(table);
    enqueue_install(table);
    engine_start(table);
}

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    if (count)
        *count = the_device ? 1 : 0;
    if (!the_device)
        return CL_PLATFORM_NOT_FOUND_KHR;
    if (platforms && room)
        platforms[0] = the_platform;
    return CL_SUCCESS;
}

EXPORT cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                                size_t *size_out)
{
    return (*(cl_icd_dispatch **)the_platform)->clGetPlatformInfo(platform, name, size, value, size_out);
}

/* PoCL's extension functions are withheld: they would not understand the driver's queues. */
static void *extension_function(const char *name)
{
    if (name && strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return get_platforms;
    if (name && strcmp(name, "clGetPlatformInfo") == 0)
        return clGetPlatformInfo;
    return NULL;
}

EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    return extension_function(name);
}
