#include "unit.h"

#include "base/module.h"
#include "model/device.h"

/* "OPENCL31", which a driver for cl_khr_icd 2.0 has in place of clGetPlatformIDs. */
#define ICD2_TAG ((void *)0x4F50454E434C3331)

/* The test framework's library stands for the driver's. */
static void *driver_code(void)
{
    return (void *)_assert_true;
}

static cl_int answer_platform(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *size_out)
{
    (void)size_out;
    if (name != CL_DEVICE_PLATFORM || !value)
        return CL_INVALID_VALUE;
    memcpy(value, &device, size);
    return CL_SUCCESS;
}

static cl_int answer_nothing(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                             size_t *size_out)
{
    (void)platform, (void)name, (void)size, (void)value, (void)size_out;
    return CL_INVALID_VALUE;
}

static void *find_function(cl_platform_id platform, const char *name)
{
    bool tagged = **(void ***)platform == ICD2_TAG;
    return tagged && strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0 ? driver_code() : NULL;
}

TEST(a_table_with_nothing_but_the_tag_leads_to_the_library)
{
    static struct driver driver = {.clGetDeviceInfo = answer_platform,
                                   .clGetPlatformInfo = answer_nothing,
                                   .clGetExtensionFunctionAddressForPlatform = find_function};
    static void *empty[FUNCTION_COUNT], *tagged[FUNCTION_COUNT] = {ICD2_TAG};
    static void *no_icd = empty, *icd2 = tagged;
    device_get(&driver, (cl_device_id)&no_icd);
    assert_false(module_is_runtime(module_at(driver_code())));
    device_get(&driver, (cl_device_id)&icd2);
    assert_true(module_is_runtime(module_at(driver_code())));
}
