/* Enough answers for a checker to have real limits and declarations to check against. */
#include "null.h"

#include <stdlib.h>
#include <string.h>

#define REPLY size_t size, void *value, size_t *size_out
#define ANSWER(type, data) answer(&(type){data}, sizeof(type), size, value, size_out)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, size, value, size_out)

enum { GROUP_SIZE = 1024 };

static cl_int command_status;

static cl_int answer(const void *data, size_t length, REPLY)
{
    if (value && size < length)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, length);
    if (size_out)
        *size_out = length;
    return CL_SUCCESS;
}

cl_int queries_platform(cl_platform_id platform, cl_platform_info name, REPLY)
{
    const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 Null"
                       : name == CL_PLATFORM_PROFILE  ? "FULL_PROFILE"
                                                      : "Null";
    return ANSWER_TEXT(text);
}

static cl_int device_info(cl_device_id device, cl_device_info name, REPLY)
{
    static const size_t items[3] = {GROUP_SIZE, GROUP_SIZE, GROUP_SIZE};
    switch (name) {
    case CL_DEVICE_NAME:
    case CL_DRIVER_VERSION:
        return ANSWER_TEXT("Null");
    case CL_DEVICE_VERSION:
        return ANSWER_TEXT("OpenCL 1.2 Null");
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_PLATFORM:
        return ANSWER(void *, &null_platform);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, (cl_ulong)1 << 36);
    case CL_DEVICE_LOCAL_MEM_SIZE:
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return ANSWER(cl_ulong, 65536);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
    case CL_DEVICE_MAX_PARAMETER_SIZE:
        return ANSWER(size_t, GROUP_SIZE);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return ANSWER(cl_uint, 3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer(items, sizeof items, size, value, size_out);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int context_info(cl_context context, cl_context_info name, REPLY)
{
    if (name == CL_CONTEXT_REFERENCE_COUNT)
        return ANSWER(cl_uint, ((struct object *)context)->references);
    return name == CL_CONTEXT_DEVICES ? ANSWER(void *, &null_device) : CL_INVALID_VALUE;
}

static cl_int queue_info(cl_command_queue queue, cl_command_queue_info name, REPLY)
{
    if (name == CL_QUEUE_PROPERTIES)
        return ANSWER(cl_command_queue_properties, ((struct object *)queue)->properties);
    return name == CL_QUEUE_DEVICE ? ANSWER(void *, &null_device) : CL_INVALID_VALUE;
}

static cl_int kernel_info(cl_kernel kernel, cl_kernel_info name, REPLY)
{
    if (name == CL_KERNEL_FUNCTION_NAME)
        return ANSWER_TEXT(((struct object *)kernel)->name);
    return name == CL_KERNEL_NUM_ARGS ? ANSWER(cl_uint, NULL_ARGUMENTS) : CL_INVALID_VALUE;
}

static cl_int argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, REPLY)
{
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(cl_uint, index ? CL_KERNEL_ARG_ADDRESS_PRIVATE : CL_KERNEL_ARG_ADDRESS_GLOBAL);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(cl_uint, CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(cl_bitfield, CL_KERNEL_ARG_TYPE_NONE);
    case CL_KERNEL_ARG_TYPE_NAME:
        return ANSWER_TEXT(index ? "int" : "float*");
    case CL_KERNEL_ARG_NAME:
        return ANSWER_TEXT(index ? "count" : "data");
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, REPLY)
{
    return name == CL_KERNEL_WORK_GROUP_SIZE ? ANSWER(size_t, GROUP_SIZE) : CL_INVALID_VALUE;
}

static cl_int event_info(cl_event event, cl_event_info name, REPLY)
{
    return name == CL_EVENT_COMMAND_EXECUTION_STATUS ? ANSWER(cl_int, command_status) : CL_INVALID_VALUE;
}

void queries_install(void)
{
    command_status = getenv("NULLCL_STALLED") ? CL_SUBMITTED : CL_COMPLETE;
    null_dispatch.clGetPlatformInfo = queries_platform;
    null_dispatch.clGetDeviceInfo = device_info;
    null_dispatch.clGetContextInfo = context_info;
    null_dispatch.clGetCommandQueueInfo = queue_info;
    null_dispatch.clGetKernelInfo = kernel_info;
    null_dispatch.clGetKernelArgInfo = argument_info;
    null_dispatch.clGetKernelWorkGroupInfo = group_info;
    null_dispatch.clGetEventInfo = event_info;
}
