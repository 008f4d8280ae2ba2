/* The mock's extensions: other ways to make memory, set arguments and enqueue work. */
#include "../extension_types.h"
#include "mock.h"

#include <CL/cl_gl.h>
#include <stdlib.h>
#include <string.h>

enum { SHARED_NUMBERS = 1024 };

static cl_mem create_buffer_nv(cl_context context, cl_mem_flags flags, cl_bitfield nv_flags, size_t size,
                               void *host, cl_int *code)
{
    (void)nv_flags;
    return clCreateBuffer(context, flags, size, host, code);
}

static cl_mem create_buffer_mock(cl_context context, size_t size)
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
}

/* Memory that the graphics side has filled with ones. */
static cl_mem create_shared(cl_context context, cl_mem_flags flags, cl_int *code)
{
    cl_mem buffer = clCreateBuffer(context, flags, SHARED_NUMBERS * sizeof(cl_int), NULL, code);
    for (int i = 0; buffer && i < SHARED_NUMBERS; i++)
        ((cl_int *)mock_find(MEMORY, buffer)->bytes)[i] = 1;
    return buffer;
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *code)
{
    return name ? create_shared(context, flags, code) : mock_refuse_creation(CL_INVALID_GL_OBJECT, code);
}

static cl_mem create_from_egl(cl_context context, void *display, void *image, cl_mem_flags flags,
                              const intptr_t *properties, cl_int *code)
{
    (void)properties;
    return display && image ? create_shared(context, flags, code)
                            : mock_refuse_creation(CL_INVALID_VALUE, code);
}

static cl_int hand_over(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_uint waits,
                        const cl_event *wait_list, cl_event *event)
{
    for (cl_uint i = 0; i < count; i++)
        if (!mock_find(MEMORY, buffers[i]))
            return mock_refuse_handle(MEMORY);
    return mock_enqueue(queue, false, waits, wait_list, event);
}

__typeof__(hand_over) clEnqueueAcquireGLObjects __attribute__((alias("hand_over")));
__typeof__(hand_over) clEnqueueReleaseGLObjects __attribute__((alias("hand_over")));

static void *usm_allocate(cl_context context, cl_device_id device, const cl_ulong *properties, size_t size,
                          cl_uint alignment, cl_int *code)
{
    (void)properties;
    (void)alignment;
    if (!mock_find(CONTEXT, context) || !mock_find(DEVICE, device))
        return mock_refuse_creation(CL_INVALID_VALUE, code);
    if (code)
        *code = CL_SUCCESS;
    return calloc(1, size);
}

static cl_int usm_free(cl_context context, void *pointer)
{
    if (!mock_find(CONTEXT, context))
        return mock_refuse_handle(CONTEXT);
    free(pointer);
    return CL_SUCCESS;
}

static cl_int usm_set_argument(cl_kernel kernel, cl_uint index, const void *pointer)
{
    struct object *object = mock_find(KERNEL, kernel);
    if (!object || index != 0)
        return mock_refuse(object ? CL_INVALID_ARG_INDEX : CL_INVALID_KERNEL);
    object->invocation.buffer = NULL;
    object->invocation.pointer = (cl_int *)pointer;
    object->invocation.is_set[0] = true;
    return CL_SUCCESS;
}

/* A copy that is larger than any allocation kills the device. */
static cl_int usm_copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                       cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    if (blocking && !mock_alive())
        return mock_refuse(CL_OUT_OF_RESOURCES);
    cl_int code = mock_enqueue(queue, size > MOCK_LARGEST_BUFFER, waits, wait_list, event);
    if (code == CL_SUCCESS && mock_alive())
        memcpy(to, from, size);
    return code;
}

static void *recording_create(cl_uint count, const cl_command_queue *queues, const cl_ulong *properties,
                              cl_int *code)
{
    (void)properties;
    const struct object *queue = count == 1 ? mock_find(QUEUE, queues[0]) : NULL;
    if (!queue)
        return mock_refuse_creation(CL_INVALID_COMMAND_QUEUE, code);
    struct object *recording = mock_create(RECORDING, queue->context, code);
    if (recording)
        recording->queue = queues[0];
    return recording;
}

/* A command buffer holds one launch. */
static cl_int recording_add_launch(void *recording, cl_command_queue queue, const cl_ulong *properties,
                                   cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                   const size_t *global, const size_t *local, cl_uint waits,
                                   const cl_uint *wait_list, cl_uint *point, void **command)
{
    struct object *object = mock_find(RECORDING, recording);
    const struct object *launched = mock_find(KERNEL, kernel);
    bool unsupported = queue || properties || offset || waits || wait_list || point || command;
    if (!object || !launched || dimensions != 1 || !global || !local || unsupported)
        return mock_refuse(CL_INVALID_VALUE);
    object->invocation = launched->invocation;
    return CL_SUCCESS;
}

static cl_int recording_finalize(void *recording)
{
    return mock_find(RECORDING, recording) ? CL_SUCCESS : mock_refuse_handle(RECORDING);
}

static cl_int recording_release(void *recording)
{
    return mock_release(RECORDING, recording);
}

static cl_int recording_enqueue(cl_uint count, cl_command_queue *queues, void *recording, cl_uint waits,
                                const cl_event *wait_list, cl_event *event)
{
    const struct object *object = mock_find(RECORDING, recording);
    if (!object || count != (queues ? 1 : 0))
        return mock_refuse(CL_INVALID_VALUE);
    cl_command_queue queue = queues ? queues[0] : object->queue;
    cl_int code = mock_enqueue(queue, object->invocation.deadly, waits, wait_list, event);
    if (code == CL_SUCCESS)
        mock_execute(&object->invocation);
    return code;
}

static cl_int paint(cl_command_queue queue, cl_mem buffer, size_t first, size_t count, double scale,
                    cl_uint waits, const cl_event *wait_list, cl_event *event, cl_int *painted, cl_int value)
{
    const struct object *object = mock_find(MEMORY, buffer);
    if (!object)
        return mock_refuse_handle(MEMORY);
    bool overruns = first + count > object->size / sizeof(cl_int);
    cl_int code = mock_enqueue(queue, overruns, waits, wait_list, event);
    *painted = (cl_int)(value * scale);
    for (size_t i = 0; code == CL_SUCCESS && mock_alive() && i < count; i++)
        ((cl_int *)object->bytes)[first + i] = *painted;
    return code;
}

/* The compound literal makes the compiler check the function against the type that its users see. */
#define OFFER(extension, function)          \
    if (strcmp(name, #extension) == 0)      \
        return (void *)(extension##_type *) \
        {                                   \
            function                        \
        }

void *clGetExtensionFunctionAddress(const char *name)
{
    OFFER(clCreateBufferNV, create_buffer_nv);
    OFFER(clCreateBufferMOCK, create_buffer_mock);
    OFFER(clCreateFromEGLImageKHR, create_from_egl);
    OFFER(clEnqueueAcquireEGLObjectsKHR, hand_over);
    OFFER(clEnqueueReleaseEGLObjectsKHR, hand_over);
    OFFER(clDeviceMemAllocINTEL, usm_allocate);
    OFFER(clMemBlockingFreeINTEL, usm_free);
    OFFER(clSetKernelArgMemPointerINTEL, usm_set_argument);
    OFFER(clEnqueueMemcpyINTEL, usm_copy);
    OFFER(clCreateCommandBufferKHR, recording_create);
    OFFER(clCommandNDRangeKernelKHR, recording_add_launch);
    OFFER(clFinalizeCommandBufferKHR, recording_finalize);
    OFFER(clReleaseCommandBufferKHR, recording_release);
    OFFER(clEnqueueCommandBufferKHR, recording_enqueue);
    OFFER(clEnqueuePaintMOCK, paint);
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return mock_find(PLATFORM, platform) && name ? clGetExtensionFunctionAddress(name) : NULL;
}
