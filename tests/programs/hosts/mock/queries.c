/* The mock's answers to clGet...Info. Each function lists all its answers, and one is picked. */
#include "mock.h"

#include <string.h>

struct answer {
    cl_uint name;
    const void *bytes;
    size_t size;
};

/* clang-format off */
#define VALUE(name, type, value) {name, &(type){value}, sizeof(type)}
#define TEXT(name, text) {name, text, strlen(text) + 1}
/* clang-format on */

/* These two use the names that every query below gives to its parameters. */
#define FIND(kind, handle)                                 \
    const struct object *object = mock_find(kind, handle); \
    if (!object)                                           \
    return mock_refuse_handle(kind)
#define PICK(answers) pick(answers, sizeof(answers) / sizeof(answers)[0], name, room, value, size)

static cl_int pick(const struct answer *answers, size_t count, cl_uint name, size_t room, void *value,
                   size_t *size)
{
    for (const struct answer *answer = answers; answer < answers + count; answer++) {
        if (answer->name != name || (value && room < answer->size))
            continue;
        if (value)
            memcpy(value, answer->bytes, answer->size);
        if (size)
            *size = answer->size;
        return CL_SUCCESS;
    }
    return mock_refuse(CL_INVALID_VALUE);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                         size_t *size)
{
    FIND(PLATFORM, platform);
    const struct answer answers[] = {
        TEXT(CL_PLATFORM_NAME, "Mock"),
        TEXT(CL_PLATFORM_VENDOR, "clblame"),
        TEXT(CL_PLATFORM_VERSION, "OpenCL 3.0 mock"),
    };
    return PICK(answers);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size)
{
    FIND(DEVICE, device);
    const size_t item_sizes[] = {MOCK_LARGEST_GROUP, MOCK_LARGEST_GROUP, MOCK_LARGEST_GROUP};
    const struct answer answers[] = {
        TEXT(CL_DEVICE_NAME, "Mock GPU"),
        TEXT(CL_DEVICE_VENDOR, "clblame"),
        TEXT(CL_DEVICE_VERSION, "OpenCL 3.0 mock"),
        TEXT(CL_DRIVER_VERSION, "1"),
        TEXT(CL_DEVICE_EXTENSIONS, "cl_intel_unified_shared_memory cl_khr_command_buffer cl_khr_egl_image "
                                   "cl_khr_gl_sharing cl_nv_create_buffer"),
        VALUE(CL_DEVICE_PLATFORM, cl_platform_id, mock_root(PLATFORM)),
        VALUE(CL_DEVICE_TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
        VALUE(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
        VALUE(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, 1 << 30),
        VALUE(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, MOCK_LARGEST_BUFFER),
        VALUE(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, 32768),
        VALUE(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, MOCK_LARGEST_GROUP),
        VALUE(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
        {CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes, sizeof item_sizes},
    };
    return PICK(answers);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t room, void *value, size_t *size)
{
    FIND(CONTEXT, context);
    const struct answer answers[] = {
        VALUE(CL_CONTEXT_REFERENCE_COUNT, cl_uint, object->references),
        VALUE(CL_CONTEXT_NUM_DEVICES, cl_uint, 1),
        VALUE(CL_CONTEXT_DEVICES, cl_device_id, mock_root(DEVICE)),
    };
    return PICK(answers);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room, void *value,
                             size_t *size)
{
    FIND(QUEUE, queue);
    const struct answer answers[] = {
        VALUE(CL_QUEUE_REFERENCE_COUNT, cl_uint, object->references),
        VALUE(CL_QUEUE_CONTEXT, cl_context, object->context),
        VALUE(CL_QUEUE_DEVICE, cl_device_id, mock_root(DEVICE)),
        VALUE(CL_QUEUE_PROPERTIES, cl_command_queue_properties, 0),
    };
    return PICK(answers);
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t room, void *value, size_t *size)
{
    FIND(MEMORY, buffer);
    const struct answer answers[] = {
        VALUE(CL_MEM_REFERENCE_COUNT, cl_uint, object->references),
        VALUE(CL_MEM_CONTEXT, cl_context, object->context),
        VALUE(CL_MEM_TYPE, cl_mem_object_type, CL_MEM_OBJECT_BUFFER),
        VALUE(CL_MEM_FLAGS, cl_mem_flags, object->flags),
        VALUE(CL_MEM_SIZE, size_t, object->size),
    };
    return PICK(answers);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room, void *value, size_t *size)
{
    FIND(PROGRAM, program);
    const struct answer answers[] = {
        VALUE(CL_PROGRAM_REFERENCE_COUNT, cl_uint, object->references),
        VALUE(CL_PROGRAM_CONTEXT, cl_context, object->context),
        VALUE(CL_PROGRAM_NUM_DEVICES, cl_uint, 1),
        VALUE(CL_PROGRAM_DEVICES, cl_device_id, mock_root(DEVICE)),
        TEXT(CL_PROGRAM_KERNEL_NAMES, "twice;deadly"),
    };
    return PICK(answers);
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t room, void *value, size_t *size)
{
    FIND(KERNEL, kernel);
    const struct answer answers[] = {
        VALUE(CL_KERNEL_REFERENCE_COUNT, cl_uint, object->references),
        VALUE(CL_KERNEL_CONTEXT, cl_context, object->context),
        VALUE(CL_KERNEL_PROGRAM, cl_program, object->program),
        VALUE(CL_KERNEL_NUM_ARGS, cl_uint, 2),
        TEXT(CL_KERNEL_FUNCTION_NAME, object->invocation.deadly ? "deadly" : "twice"),
    };
    return PICK(answers);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t room, void *value,
                          size_t *size)
{
    FIND(KERNEL, kernel);
    if (index > 1)
        return mock_refuse(CL_INVALID_ARG_INDEX);
    const struct answer answers[] = {
        TEXT(CL_KERNEL_ARG_NAME, index == 0 ? "data" : "count"),
        TEXT(CL_KERNEL_ARG_TYPE_NAME, index == 0 ? "int*" : "int"),
        VALUE(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint,
              index == 0 ? CL_KERNEL_ARG_ADDRESS_GLOBAL : CL_KERNEL_ARG_ADDRESS_PRIVATE),
        VALUE(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_uint, CL_KERNEL_ARG_ACCESS_NONE),
        VALUE(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_bitfield, CL_KERNEL_ARG_TYPE_NONE),
    };
    return PICK(answers);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                                size_t room, void *value, size_t *size)
{
    FIND(KERNEL, kernel);
    if (device && !mock_find(DEVICE, device))
        return mock_refuse_handle(DEVICE);
    const struct answer answers[] = {
        VALUE(CL_KERNEL_WORK_GROUP_SIZE, size_t, MOCK_LARGEST_GROUP),
        VALUE(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, 0),
        VALUE(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong, 0),
    };
    return PICK(answers);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t room, void *value, size_t *size)
{
    FIND(EVENT, event);
    if (!mock_alive())
        return mock_refuse(MOCK_LOST);
    const struct answer answers[] = {
        VALUE(CL_EVENT_REFERENCE_COUNT, cl_uint, object->references),
        VALUE(CL_EVENT_CONTEXT, cl_context, object->context),
        VALUE(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, CL_COMPLETE),
    };
    return PICK(answers);
}
