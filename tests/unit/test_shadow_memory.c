#include "unit.h"

#include "instrument/shadow_memory.h"

#define GIB (UINT64_C(1) << 30)

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    (void)context, (void)flags, (void)size, (void)host, (void)code;
    return unit_alloc(1);
}

TEST(no_shadow_is_too_large_for_nvidia_to_fill)
{
    static struct driver driver = {.clCreateBuffer = create_buffer};
    static struct memory_usage usage = {.capacity = 140 * GIB};
    static struct context context = {.driver = &driver, .usage = &usage};
    static struct device device = {.limits.allocation = 35 * GIB};
    assert_null(shadow_memory_create(&context, &device, 32 * GIB));
    assert_non_null(shadow_memory_create(&context, &device, 31 * GIB));
}
