#include "device.h"

cl_platform_id the_platform;
cl_device_id the_device;
static cl_ulong largest_buffer;

void device_start(void)
{
    the_platform = object_create(PLATFORM, 0, NULL);
    the_device = object_create(DEVICE, 0, NULL);
    cl_ulong possible = settings.memory;
    if (pocl_device)
        pocl.clGetDeviceInfo(pocl_device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof possible, &possible, NULL);
    largest_buffer = settings.memory / 4 < possible ? settings.memory / 4 : possible;
}

cl_ulong device_largest_buffer(void)
{
    return largest_buffer;
}

size_t device_stated_group_size(size_t stated)
{
    return stated && stated < settings.group_size ? stated : settings.group_size;
}

size_t device_most_items(cl_uint dimension)
{
    return device_stated_group_size(dimension == 2 && personality.nvidia_quirks ? 64 : 0);
}

bool device_has_extension(const char *name)
{
    return strstr(personality.extensions, name) != NULL;
}

static cl_int list_one(void *item, cl_uint room, void *list, cl_uint *count)
{
    if (list ? room == 0 : !count)
        return refuse(CL_INVALID_VALUE);
    if (list)
        memcpy(list, &item, sizeof item);
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int device_list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return the_platform ? list_one(the_platform, room, platforms, count) : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int device_check_list(cl_uint count, const cl_device_id *devices)
{
    if (!count != !devices)
        return refuse(CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++)
        REQUIRE(DEVICE, devices[i]);
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                      cl_uint *count)
{
    REQUIRE(PLATFORM, platform);
    if (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT))
        return list_one(the_device, room, devices, count);
    if (count)
        *count = 0;
    return refuse(CL_DEVICE_NOT_FOUND);
}

cl_int clRetainDevice(cl_device_id device)
{
    return device_check_list(1, &device);
}

cl_int clReleaseDevice(cl_device_id device)
{
    return device_check_list(1, &device);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, REPLY)
{
    REQUIRE(PLATFORM, platform);
    switch (name) {
    case CL_PLATFORM_NAME:
        return ANSWER_TEXT(personality.platform_name);
    case CL_PLATFORM_VENDOR:
        return ANSWER_TEXT(personality.platform_vendor);
    case CL_PLATFORM_VERSION:
        return ANSWER_TEXT(personality.platform_version);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return ANSWER_TEXT(personality.icd_suffix);
    case CL_PLATFORM_PROFILE:
        return ANSWER_TEXT("FULL_PROFILE");
    case CL_PLATFORM_EXTENSIONS:
        return ANSWER_TEXT("cl_khr_icd");
    default:
        return POCL_ANSWER(clGetPlatformInfo(pocl_platform, name, size, value, size_out));
    }
}

static const char *text_of(cl_device_info name)
{
    return name == CL_DEVICE_NAME         ? personality.device_name
           : name == CL_DEVICE_VENDOR     ? personality.device_vendor
           : name == CL_DEVICE_VERSION    ? personality.device_version
           : name == CL_DRIVER_VERSION    ? personality.driver_version
           : name == CL_DEVICE_EXTENSIONS ? personality.extensions
                                          : NULL;
}

static cl_int answer_number(cl_device_info name, REPLY)
{
    cl_bitfield all_properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
    const struct {
        cl_device_info name;
        size_t size;
        cl_ulong number;
        /* The query exists only with this. */
        const char *extension;
    } numbers[] = {
        {CL_DEVICE_TYPE, sizeof(cl_bitfield), CL_DEVICE_TYPE_GPU},
        {CL_DEVICE_VENDOR_ID, sizeof(cl_uint), personality.vendor_id},
        {CL_DEVICE_ADDRESS_BITS, sizeof(cl_uint), 64},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(cl_bool), CL_FALSE},
        {CL_DEVICE_LOCAL_MEM_TYPE, sizeof(cl_uint), CL_LOCAL},
        {CL_DEVICE_EXECUTION_CAPABILITIES, sizeof(cl_bitfield), CL_EXEC_KERNEL},
        {CL_DEVICE_SVM_CAPABILITIES, sizeof(cl_bitfield),
         CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | (personality.fine_svm ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0)},
        {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, sizeof(cl_bitfield),
         personality.out_of_order == ORDER_IGNORED ? CL_QUEUE_PROFILING_ENABLE : all_properties},
        {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, sizeof(cl_bitfield),
         personality.device_queues ? all_properties : 0},
        {CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof(cl_uint), personality.device_queues},
        {CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof(cl_uint), 1024},
        {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof(cl_uint), 0},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), settings.memory},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), largest_buffer},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), settings.local_memory},
        {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof(cl_ulong), settings.constant_memory},
        {CL_DEVICE_MAX_CONSTANT_ARGS, sizeof(cl_uint), 9},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t),
         device_stated_group_size(personality.device_group_size)},
        {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, sizeof(cl_uint), 3},
        {CL_DEVICE_MAX_READ_IMAGE_ARGS, sizeof(cl_uint), settings.read_images},
        {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, sizeof(cl_uint), settings.write_images},
        {CL_DEVICE_MAX_SAMPLERS, sizeof(cl_uint), settings.samplers},
        {CL_DEVICE_MAX_PARAMETER_SIZE, sizeof(size_t), settings.parameter_size},
        {CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, sizeof(cl_bool), settings.time_limit > 0,
         "cl_nv_device_attribute_query"},
        {CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof(cl_uint), 9, "cl_nv_device_attribute_query"},
        {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, sizeof(cl_uint), 0, "cl_nv_device_attribute_query"},
        {CL_DEVICE_WARP_SIZE_NV, sizeof(cl_uint), 32, "cl_nv_device_attribute_query"},
        {CL_DEVICE_WAVEFRONT_WIDTH_AMD, sizeof(cl_uint), 32, "cl_amd_device_attribute_query"},
        {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD, sizeof(size_t), 256, "cl_amd_device_attribute_query"},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD, sizeof(size_t), settings.group_size,
         "cl_amd_device_attribute_query"},
        {CL_DEVICE_ID_INTEL, sizeof(cl_uint), 0x56a0, "cl_intel_device_attribute_query"},
        {CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL, sizeof(size_t), 8192, "cl_intel_planar_yuv"},
        {CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL, sizeof(size_t), 8192, "cl_intel_planar_yuv"},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (numbers[i].name == name && (!numbers[i].extension || device_has_extension(numbers[i].extension)))
            return numbers[i].size == sizeof(cl_uint) ? ANSWER(cl_uint, numbers[i].number)
                                                      : ANSWER(cl_ulong, numbers[i].number);
    return POCL_ANSWER(clGetDeviceInfo(pocl_device, name, size, value, size_out));
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, REPLY)
{
    REQUIRE(DEVICE, device);
    size_t item_sizes[] = {device_most_items(0), device_most_items(1), device_most_items(2)};
    const char *text = text_of(name);
    if (text)
        return ANSWER_TEXT(text);
    if (name == CL_DEVICE_PLATFORM)
        return ANSWER(cl_platform_id, the_platform);
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
        return answer(item_sizes, sizeof item_sizes, size, value, size_out);

    return answer_number(name, size, value, size_out);
}
