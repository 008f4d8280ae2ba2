/* Moves that ask about objects, with room for the answer that may be missing or too small. */
#include "sequence.h"

#include <string.h>

enum { ROOM = 512, NO_SUCH_NAME = 0x7777 };

static unsigned char answer[ROOM];
static size_t answer_size;

#define ASK(function, name, ...)                                                            \
    do {                                                                                    \
        cl_uint asked = MOSTLY(cl_uint, name, NO_SUCH_NAME);                                \
        memset(answer, 0xaa, sizeof answer);                                                \
        answer_size = 0;                                                                    \
        report_answer(asked, TRY(function, __VA_ARGS__, asked, MOSTLY(size_t, ROOM, 0, 1),  \
                                 rarely() ? NULL : answer, draw(3) ? &answer_size : NULL)); \
    } while (0)

static bool is_handle(cl_uint name)
{
    return name == CL_QUEUE_CONTEXT || name == CL_MEM_CONTEXT || name == CL_KERNEL_PROGRAM ||
           name == CL_MEM_ASSOCIATED_MEMOBJECT;
}

static void report_answer(cl_uint name, cl_int code)
{
    host_say("  name %#x, size %zu", name, answer_size);
    if (code == CL_SUCCESS && is_handle(name)) {
        void *handle = NULL;
        memcpy(&handle, answer, sizeof handle);
        host_say("  object %d", number_of(handle));
    } else {
        report_bytes(answer, sizeof answer);
    }
}

/* A real driver's counts include commands in flight, so they differ from run to run. */
static cl_uint if_repeatable(cl_uint name)
{
    return sequence.forgiving ? name : NO_SUCH_NAME;
}

static void ask_device(void)
{
    ASK(clGetDeviceInfo,
        ONE_OF(cl_uint, CL_DEVICE_NAME, CL_DEVICE_EXTENSIONS, CL_DEVICE_LOCAL_MEM_SIZE,
               CL_DEVICE_MAX_WORK_ITEM_SIZES),
        rarely() ? NULL : sequence.job.device);
}

static void ask_context(void)
{
    ASK(clGetContextInfo, ONE_OF(cl_uint, CL_CONTEXT_NUM_DEVICES, if_repeatable(CL_CONTEXT_REFERENCE_COUNT)),
        pick(CONTEXT));
}

static void ask_queue(void)
{
    ASK(clGetCommandQueueInfo,
        ONE_OF(cl_uint, CL_QUEUE_CONTEXT, CL_QUEUE_PROPERTIES, if_repeatable(CL_QUEUE_REFERENCE_COUNT)),
        pick(QUEUE));
}

static void ask_buffer(void)
{
    ASK(clGetMemObjectInfo,
        ONE_OF(cl_uint, CL_MEM_SIZE, CL_MEM_FLAGS, CL_MEM_OFFSET, CL_MEM_CONTEXT, CL_MEM_ASSOCIATED_MEMOBJECT,
               if_repeatable(CL_MEM_REFERENCE_COUNT)),
        pick(BUFFER));
}

static void ask_image(void)
{
    ASK(clGetImageInfo, ONE_OF(cl_uint, CL_IMAGE_FORMAT, CL_IMAGE_WIDTH, CL_IMAGE_ROW_PITCH), pick(IMAGE));
}

static void ask_program(void)
{
    ASK(clGetProgramInfo,
        ONE_OF(cl_uint, CL_PROGRAM_SOURCE, CL_PROGRAM_KERNEL_NAMES,
               if_repeatable(CL_PROGRAM_REFERENCE_COUNT)),
        pick(PROGRAM));
}

static void ask_build(void)
{
    ASK(clGetProgramBuildInfo, ONE_OF(cl_uint, CL_PROGRAM_BUILD_OPTIONS, CL_PROGRAM_BUILD_STATUS),
        pick(PROGRAM), sequence.job.device);
}

static void ask_kernel(void)
{
    ASK(clGetKernelInfo,
        ONE_OF(cl_uint, CL_KERNEL_FUNCTION_NAME, CL_KERNEL_NUM_ARGS, CL_KERNEL_PROGRAM,
               if_repeatable(CL_KERNEL_REFERENCE_COUNT)),
        pick(KERNEL));
}

/* Whether the driver answers depends on the build options, so one that was slipped in shows here. */
static void ask_argument(void)
{
    ASK(clGetKernelArgInfo, ONE_OF(cl_uint, CL_KERNEL_ARG_NAME, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
        pick(KERNEL), MOSTLY(cl_uint, draw(2), 2, 99));
}

static void ask_work_group(void)
{
    ASK(clGetKernelWorkGroupInfo, ONE_OF(cl_uint, CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_LOCAL_MEM_SIZE),
        pick(KERNEL), draw(2) ? NULL : sequence.job.device);
}

static void ask_event(void)
{
    finish_work();
    ASK(clGetEventInfo,
        ONE_OF(cl_uint, CL_EVENT_COMMAND_TYPE, CL_EVENT_COMMAND_EXECUTION_STATUS,
               if_repeatable(CL_EVENT_REFERENCE_COUNT)),
        pick(EVENT));
}

/* The times differ from run to run, but whether there are any must not. */
static void ask_profile(void)
{
    cl_ulong time = 0;
    finish_work();
    TRY(clGetEventProfilingInfo, pick(EVENT), CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
}

const struct action query_actions[] = {
    {"clGetDeviceInfo", ask_device, 1},
    {"clGetContextInfo", ask_context, 1},
    {"clGetCommandQueueInfo", ask_queue, 2},
    {"clGetMemObjectInfo", ask_buffer, 3},
    {"clGetImageInfo", ask_image, 1},
    {"clGetProgramInfo", ask_program, 2},
    {"clGetProgramBuildInfo", ask_build, 2},
    {"clGetKernelInfo", ask_kernel, 2},
    {"clGetKernelArgInfo", ask_argument, 2},
    {"clGetKernelWorkGroupInfo", ask_work_group, 1},
    {"clGetEventInfo", ask_event, 2},
    {"clGetEventProfilingInfo", ask_profile, 1},
    {NULL, NULL, 0},
};
