/* Presents PoCL's platform and CPU as a discrete GPU with the limits in the settings. */
#include "simgpu.h"

#include <string.h>

static const char extensions[] =
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
    "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "
    "cl_khr_fp64 cl_khr_3d_image_writes cl_khr_byte_addressable_store cl_khr_icd "
    "cl_nv_device_attribute_query";

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                                size_t *size_out)
{
    switch (name) {
    case CL_PLATFORM_NAME:
        return ANSWER_TEXT("Simulated GPU platform");
    case CL_PLATFORM_VENDOR:
        return ANSWER_TEXT("clblame tests");
    case CL_PLATFORM_VERSION:
        return ANSWER_TEXT("OpenCL 3.0 simgpu");
    case CL_PLATFORM_EXTENSIONS:
        return ANSWER_TEXT("cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return ANSWER_TEXT("SIM");
    default:
        return pocl.clGetPlatformInfo(platform, name, size, value, size_out);
    }
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count)
{
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT))) {
        if (count)
            *count = 0;
        return CL_DEVICE_NOT_FOUND;
    }
    return pocl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, room, devices, count);
}

cl_ulong device_largest_buffer(void)
{
    cl_ulong possible = 0;
    pocl.clGetDeviceInfo(the_device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof possible, &possible, NULL);
    return settings.memory / 4 < possible ? settings.memory / 4 : possible;
}

static cl_int get_limit(cl_device_id device, cl_device_info name, size_t size, void *value, size_t *size_out)
{
    size_t group = settings.group_size;
    size_t item_sizes[] = {group, group, group < 64 ? group : 64};
    switch (name) {
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, settings.memory);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, device_largest_buffer());
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, settings.local_memory);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return ANSWER(cl_ulong, settings.constant_memory);
    case CL_DEVICE_MAX_CONSTANT_ARGS:
        return ANSWER(cl_uint, 9);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer(item_sizes, sizeof item_sizes, size, value, size_out);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
        return ANSWER(cl_uint, settings.read_images);
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
        return ANSWER(cl_uint, settings.write_images);
    case CL_DEVICE_MAX_SAMPLERS:
        return ANSWER(cl_uint, settings.samplers);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
        return ANSWER(size_t, settings.parameter_size);
    case CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV:
        return ANSWER(cl_bool, settings.time_limit > 0);
    default:
        return pocl.clGetDeviceInfo(device, name, size, value, size_out);
    }
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *size_out)
{
    switch (name) {
    case CL_DEVICE_NAME:
        return ANSWER_TEXT("Simulated GPU");
    case CL_DEVICE_VENDOR:
        return ANSWER_TEXT("clblame tests");
    case CL_DEVICE_VENDOR_ID:
        return ANSWER(cl_uint, 0x10de);
    case CL_DEVICE_VERSION:
        return ANSWER_TEXT("OpenCL 3.0 simgpu");
    case CL_DRIVER_VERSION:
        return ANSWER_TEXT("simgpu " CLBLAME_VERSION);
    case CL_DEVICE_EXTENSIONS:
        return ANSWER_TEXT(extensions);
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(cl_bool, CL_FALSE);
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return ANSWER(cl_device_local_mem_type, CL_LOCAL);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return ANSWER(cl_device_exec_capabilities, CL_EXEC_KERNEL);
    case CL_DEVICE_SVM_CAPABILITIES:
        return ANSWER(cl_device_svm_capabilities, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    default:
        return get_limit(device, name, size, value, size_out);
    }
}

void device_install(cl_icd_dispatch *table)
{
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceIDs = get_device_ids;
    table->clGetDeviceInfo = get_device_info;
}
