#include "instrument/shadow_memory.h"

/* Shadows are cleared by a fill with a pattern of 16 bytes. On NVIDIA, one that reaches 2^31 patterns into a
 * buffer never ends, or kills the device. */
#define MOST_BYTES ((UINT64_C(1) << 35) - 256)

/* Those of all devices together, which errs on the safe side. */
static _Atomic uint64_t held;

/* Drivers and other processes use memory too, so shadows take at most half of what seems free. */
static uint64_t allowance(const struct context *context, uint64_t wanted)
{
    const struct memory_usage *usage = context->usage;
    uint64_t used = usage ? usage->bytes + usage->host_bytes + wanted : 0;
    return usage && used < usage->capacity ? (usage->capacity - used) / 2 : 0;
}

cl_mem shadow_memory_create(const struct context *context, const struct device *device, uint64_t bytes)
{
    if (bytes > device->limits.allocation || bytes > MOST_BYTES)
        return NULL;
    cl_mem buffer = atomic_fetch_add(&held, bytes) + bytes <= allowance(context, 0)
                        ? context->driver->clCreateBuffer(context->object.handle, 0, bytes, NULL, NULL)
                        : NULL;
    if (!buffer)
        held -= bytes;
    return buffer;
}

void shadow_memory_release(const struct context *context, cl_mem buffer, uint64_t bytes)
{
    context->driver->clReleaseMemObject(buffer);
    held -= bytes;
}

bool shadow_memory_is_short(const struct context *context, uint64_t wanted)
{
    return held > allowance(context, wanted);
}
