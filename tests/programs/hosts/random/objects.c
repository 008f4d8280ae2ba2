/* Moves that create objects and set arguments. */
#include "sequence.h"

#include <limits.h>
#include <string.h>

static cl_device_id pick_device(void)
{
    return rarely() ? NULL : sequence.job.device;
}

/* A second context is enough to mix objects up, and more would leave few calls that succeed. */
static cl_context pick_context(void)
{
    return draw(4) ? sequence.job.context : pick(CONTEXT);
}

static void list_devices(void)
{
    cl_device_id devices[1] = {NULL};
    cl_uint count = 99;
    TRY(clGetDeviceIDs, sequence.job.platform,
        MOSTLY(cl_device_type, CL_DEVICE_TYPE_ALL, 0, CL_DEVICE_TYPE_CUSTOM), draw(2),
        draw(3) ? fenced(devices, sizeof devices) : NULL, draw(3) ? &count : NULL);
    host_say("  count %u", count);
}

static void create_context(void)
{
    cl_device_id device = pick_device();
    CREATE(CONTEXT, clCreateContext, NULL, MOSTLY(cl_uint, 1, 0),
           rarely() ? NULL : fenced(&device, sizeof device), NULL, rarely() ? &sequence : NULL);
}

static void create_queue(void)
{
    CREATE(QUEUE, clCreateCommandQueue, pick_context(), pick_device(),
           ONE_OF(cl_command_queue_properties, 0, 0, CL_QUEUE_PROFILING_ENABLE, 1 << 20));
}

/* Every buffer starts with known contents: without the flag or the pointer, the call fails. */
static void create_buffer(void)
{
    size_t size = MOSTLY(size_t, JOB_BYTES << draw(3), 0, HUGE_SIZE, (size_t)-1);
    cl_mem_flags access = MOSTLY(cl_mem_flags, CL_MEM_READ_WRITE, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY,
                                 CL_MEM_HOST_NO_ACCESS, (cl_mem_flags)1 << 40);
    bool copies = !rarely();
    CREATE(BUFFER, clCreateBuffer, pick_context(), access | (copies ? CL_MEM_COPY_HOST_PTR : 0), size,
           copies && rarely() ? NULL : fenced(sequence.pattern, sizeof sequence.pattern));
}

static void create_sub_buffer(void)
{
    cl_buffer_region region = {MOSTLY(size_t, JOB_BYTES * draw(2), 1, HUGE_SIZE),
                               MOSTLY(size_t, JOB_BYTES, 0, HUGE_SIZE)};
    CREATE(BUFFER, clCreateSubBuffer, pick(BUFFER), 0, MOSTLY(cl_uint, CL_BUFFER_CREATE_TYPE_REGION, 0),
           rarely() ? NULL : fenced(&region, sizeof region));
}

static void create_image(void)
{
    cl_image_format format = {MOSTLY(cl_uint, CL_RGBA, CL_RGB), CL_UNORM_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = MOSTLY(size_t, 8, 0, 1 << 30),
                           .image_height = MOSTLY(size_t, 8, 1 << 30)};
    CREATE(IMAGE, clCreateImage, pick_context(), CL_MEM_COPY_HOST_PTR,
           rarely() ? NULL : fenced(&format, sizeof format), rarely() ? NULL : fenced(&shape, sizeof shape),
           rarely() ? NULL : sequence.pattern);
}

static void create_sampler(void)
{
    CREATE(SAMPLER, clCreateSampler, pick_context(), draw(2), MOSTLY(cl_uint, CL_ADDRESS_CLAMP, 0),
           MOSTLY(cl_uint, CL_FILTER_NEAREST, 0));
}

/* With a length the text needs no terminator. The mock stops at the second string, which is NULL;
 * PoCL allocates for the whole count first, and does not expect a NULL list. */
static void create_program(void)
{
    size_t lengths[] = {draw(2) ? strlen(job_source) : 0, 0};
    const char *strings[] = {fenced(job_source, strlen(job_source) + !lengths[0]), NULL};
    cl_uint count = sequence.forgiving ? MOSTLY(cl_uint, 1, 0, 2, UINT_MAX) : MOSTLY(cl_uint, 1, 0, 2);
    cl_program program = CREATE(PROGRAM, clCreateProgramWithSource, pick_context(), count,
                                sequence.forgiving && rarely() ? NULL : fenced(strings, sizeof strings),
                                lengths[0] || draw(2) ? fenced(lengths, sizeof lengths) : NULL);
    if (draw(2))
        TRY(clBuildProgram, program, MOSTLY(cl_uint, 0, 1, UINT_MAX), NULL, draw(2) ? "" : NULL, NULL, NULL);
}

static void create_kernel(void)
{
    cl_program program = draw(2) ? sequence.job.program : pick(PROGRAM);
    CREATE(KERNEL, clCreateKernel, program, MOSTLY(const char *, "twice", NULL, "", "twise", "%s%n\"\xff\n"));
}

/* PoCL crashes at the launch of a clone whose buffer argument is NULL, so the clone gets another. */
static void clone_kernel(void)
{
    cl_kernel clone = CREATE(KERNEL, clCloneKernel, pick(KERNEL));
    TRY(clSetKernelArg, clone, 0, sizeof(cl_mem), &sequence.job.buffer);
}

static void set_buffer_argument(void)
{
    cl_mem buffer = pick(BUFFER);
    TRY(clSetKernelArg, pick(KERNEL), MOSTLY(cl_uint, 0, 2, 99, UINT_MAX),
        MOSTLY(size_t, sizeof buffer, 0, 9, HUGE_SIZE), rarely() ? NULL : fenced(&buffer, sizeof buffer));
}

static void set_count_argument(void)
{
    cl_int count = (cl_int)draw(JOB_ITEMS + 1);
    TRY(clSetKernelArg, pick(KERNEL), MOSTLY(cl_uint, 1, 2, UINT_MAX),
        MOSTLY(size_t, sizeof count, 0, 8, HUGE_SIZE), rarely() ? NULL : fenced(&count, sizeof count));
}

const struct action object_actions[] = {
    {"clGetDeviceIDs", list_devices, 1},
    {"clCreateContext", create_context, 1},
    {"clCreateCommandQueue", create_queue, 1},
    {"clCreateBuffer", create_buffer, 4},
    {"clCreateSubBuffer", create_sub_buffer, 2},
    {"clCreateImage", create_image, 2},
    {"clCreateSampler", create_sampler, 1},
    {"clCreateProgramWithSource", create_program, 1},
    {"clCreateKernel", create_kernel, 2},
    {"clCloneKernel", clone_kernel, 1},
    {"clSetKernelArg", set_buffer_argument, 8},
    {"clSetKernelArg", set_count_argument, 6},
    {"clRetainContext", retain_one, 3},
    {"clReleaseContext", release_one, 14},
    {NULL, NULL, 0},
};
