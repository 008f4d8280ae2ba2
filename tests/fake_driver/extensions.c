/* Extensions: other ways to make memory, set arguments and enqueue work. Those that enqueue are made for an
 * immediate personality. */
#include "device.h"
#include "engine.h"
#include "enqueue.h"
#include "extension_types.h"
#include "launch.h"
#include "memory.h"

enum { SHARED_NUMBERS = 1024, MEM_LOCATION_HOST_NV = 1, COMMAND_OF_EXTENSION = 0x4000 };

/* It holds one launch. Its parent is its queue. */
struct command_buffer {
    struct object base;
    struct work work;
};

static cl_mem create_buffer_nv(cl_context context, cl_mem_flags flags, cl_bitfield nv_flags, size_t size,
                               void *host, cl_int *code_out)
{
    bool on_host = nv_flags & MEM_LOCATION_HOST_NV && !(flags & CL_MEM_USE_HOST_PTR);
    return clCreateBuffer(context, flags | (on_host ? CL_MEM_ALLOC_HOST_PTR : 0), size, host, code_out);
}

static cl_int set_device_pointer(cl_kernel kernel, cl_uint index, cl_ulong address)
{
    return clSetKernelArgSVMPointer(kernel, index, (void *)(uintptr_t)address);
}

static cl_mem create_buffer_mock(cl_context context, size_t size)
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
}

/* The memory is as if the graphics side had filled it with ones. */
cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *code_out)
{
    if (!name || !device_has_extension("cl_khr_gl_sharing"))
        return refuse_creation(code_out, CL_INVALID_GL_OBJECT);
    cl_mem buffer = clCreateBuffer(context, flags, SHARED_NUMBERS * sizeof(cl_int), NULL, code_out);
    for (int i = 0; buffer && i < SHARED_NUMBERS; i++)
        ((cl_int *)buffer->bytes)[i] = 1;
    return buffer;
}

static cl_mem create_from_egl(cl_context context, void *display, void *image, cl_mem_flags flags,
                              const intptr_t *properties, cl_int *code_out)
{
    return clCreateFromGLBuffer(context, flags, display && image, code_out);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers, WAITS)
{
    for (cl_uint i = 0; i < count; i++)
        REQUIRE(MEMORY, buffers[i]);
    return clEnqueueMarkerWithWaitList(queue, wait_count, waits, event_out);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers, WAITS)
{
    return clEnqueueAcquireGLObjects(queue, count, buffers, wait_count, waits, event_out);
}

static void *usm_allocate(cl_context context, cl_device_id device, const cl_ulong *properties, size_t size,
                          cl_uint alignment, cl_int *code_out)
{
    REQUIRE_TO_CREATE(CONTEXT, context);
    REQUIRE_TO_CREATE(DEVICE, device);
    if (code_out)
        *code_out = CL_SUCCESS;
    return allocate(size);
}

static cl_int usm_free(cl_context context, void *pointer)
{
    REQUIRE(CONTEXT, context);
    free(pointer);
    return CL_SUCCESS;
}

/* A copy that is larger than any allocation kills the device. */
static cl_int usm_copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                       WAITS)
{
    struct work work = {to, from, size, .faults = size > device_largest_buffer()};
    return enqueue_work(queue, COMMAND_OF_EXTENSION, blocking, work, wait_count, waits, event_out);
}

static void *create_command_buffer(cl_uint count, const cl_command_queue *queues, const cl_ulong *properties,
                                   cl_int *code_out)
{
    REQUIRE_TO_CREATE(QUEUE, count == 1 ? queues[0] : NULL);
    return object_wrap(COMMAND_BUFFER, sizeof(struct command_buffer), queues[0], NULL, code_out);
}

static cl_int record_launch(void *handle, cl_command_queue queue, const cl_ulong *properties,
                            cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                            const size_t *local, cl_uint wait_count, const cl_uint *waits, cl_uint *point,
                            void **command)
{
    REQUIRE(COMMAND_BUFFER, handle);
    REQUIRE(KERNEL, kernel);
    bool unsupported = queue || properties || offset || wait_count || waits || point || command;
    if (dimensions != 1 || !global || !local || unsupported)
        return refuse(CL_INVALID_VALUE);
    ((struct command_buffer *)handle)->work = launch_work(kernel);
    return CL_SUCCESS;
}

static cl_int finalize_command_buffer(void *handle)
{
    REQUIRE(COMMAND_BUFFER, handle);
    return CL_SUCCESS;
}

static cl_int release_command_buffer(void *handle)
{
    return object_release(COMMAND_BUFFER, handle);
}

static cl_int enqueue_command_buffer(cl_uint count, cl_command_queue *queues, void *handle, WAITS)
{
    REQUIRE(COMMAND_BUFFER, count == (queues ? 1 : 0) ? handle : NULL);
    const struct command_buffer *buffer = handle;
    return enqueue_work(queues ? queues[0] : buffer->base.parent, COMMAND_OF_EXTENSION, false, buffer->work,
                        wait_count, waits, event_out);
}

static cl_int paint(cl_command_queue queue, cl_mem buffer, size_t first, size_t count, double scale, WAITS,
                    cl_int *painted, cl_int value)
{
    REQUIRE(MEMORY, buffer);
    struct work work = {.faults = first + count > buffer->size / sizeof(cl_int)};
    cl_int code = enqueue_work(queue, COMMAND_OF_EXTENSION, false, work, wait_count, waits, event_out);
    *painted = (cl_int)(value * scale);
    for (size_t i = 0; code == CL_SUCCESS && !engine.dead && i < count; i++)
        ((cl_int *)buffer->bytes)[first + i] = *painted;
    return code;
}

/* The conditional makes the compiler check the function against the type that its users see. */
#define OFFER(extension, offered, function)                             \
    if (strcmp(name, #offered) == 0 && device_has_extension(extension)) \
    return true ? (function) : (offered##_type *)NULL

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    if (!object_is(PLATFORM, platform) || !name)
        return NULL;
    OFFER("cl_nv_create_buffer", clCreateBufferNV, create_buffer_nv);
    OFFER("cl_ext_buffer_device_address", clSetKernelArgDevicePointerEXT, set_device_pointer);
    OFFER("cl_khr_egl_image", clCreateFromEGLImageKHR, create_from_egl);
    OFFER("cl_khr_egl_image", clEnqueueAcquireEGLObjectsKHR, clEnqueueAcquireGLObjects);
    OFFER("cl_khr_egl_image", clEnqueueReleaseEGLObjectsKHR, clEnqueueReleaseGLObjects);
    OFFER("cl_intel_unified_shared_memory", clDeviceMemAllocINTEL, usm_allocate);
    OFFER("cl_intel_unified_shared_memory", clMemBlockingFreeINTEL, usm_free);
    OFFER("cl_intel_unified_shared_memory", clSetKernelArgMemPointerINTEL, clSetKernelArgSVMPointer);
    OFFER("cl_intel_unified_shared_memory", clEnqueueMemcpyINTEL, usm_copy);
    OFFER("cl_khr_command_buffer", clCreateCommandBufferKHR, create_command_buffer);
    OFFER("cl_khr_command_buffer", clCommandNDRangeKernelKHR, record_launch);
    OFFER("cl_khr_command_buffer", clFinalizeCommandBufferKHR, finalize_command_buffer);
    OFFER("cl_khr_command_buffer", clReleaseCommandBufferKHR, release_command_buffer);
    OFFER("cl_khr_command_buffer", clEnqueueCommandBufferKHR, enqueue_command_buffer);
    OFFER("cl_mock_unknown", clCreateBufferMOCK, create_buffer_mock);
    OFFER("cl_mock_unknown", clEnqueuePaintMOCK, paint);
    return NULL;
}
