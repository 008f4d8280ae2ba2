/* Correct programs that get their memory, devices, kernels and programs in the less usual ways. */
#include "job.h"

#include <stdlib.h>

static void shared_memory(char **words)
{
    (void)words;
    struct job job = job_open(NULL);
    cl_int *data = CALL(&job, clSVMAlloc, job.context, CL_MEM_READ_WRITE, 2 * JOB_BYTES, 0);
    cl_int one = 1;
    EXPECT(data);
    MUST(&job, clEnqueueSVMMemFill, job.queue, data, &one, sizeof one, 2 * JOB_BYTES, 0, NULL, NULL);
    /* The pointer replaces a buffer that is gone by the time of the launch. */
    cl_mem replaced = job_buffer(&job, CL_MEM_READ_WRITE);
    job_bind(&job, job.kernel, replaced);
    MUST(&job, clSetKernelArgSVMPointer, job.kernel, 0, data + JOB_ITEMS);
    MUST(&job, clReleaseMemObject, replaced);
    job_launch(&job, job.kernel);
    MUST(&job, clEnqueueSVMMemcpy, job.queue, CL_FALSE, data, data + JOB_ITEMS, JOB_BYTES, 0, NULL, NULL);
    MUST(&job, clEnqueueSVMMap, job.queue, CL_TRUE, CL_MAP_READ, data, JOB_BYTES, 0, NULL, NULL);
    int sum = 0;
    for (int i = 0; i < JOB_ITEMS; i++)
        sum += data[i];
    host_say("sum %d", sum);
    MUST(&job, clEnqueueSVMUnmap, job.queue, data, 0, NULL, NULL);
    MUST(&job, clFinish, job.queue);
    CALL(&job, clSVMFree, job.context, data);
    job_close(&job);
}

/* Only the parent is ever written, and the program lets go of it while the part is in use. */
static void sub_buffer(char **words)
{
    (void)words;
    struct job job = job_open(NULL);
    cl_buffer_region region = {4096, JOB_BYTES};
    cl_int one = 1;
    cl_mem whole = CALL(&job, clCreateBuffer, job.context, CL_MEM_READ_WRITE, 8192, NULL, NULL);
    cl_mem part = CALL(&job, clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    MUST(&job, clEnqueueFillBuffer, job.queue, whole, &one, sizeof one, 0, 8192, 0, NULL, NULL);
    MUST(&job, clReleaseMemObject, whole);
    job_bind(&job, job.kernel, part);
    job_launch(&job, job.kernel);
    job_sum(&job, part);
    MUST(&job, clReleaseMemObject, part);
    job_close(&job);
}

static void sub_device(char **words)
{
    (void)words;
    struct job job = job_find(NULL);
    const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                     CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id whole = job.device;
    MUST(&job, clCreateSubDevices, whole, one_unit, 1, &job.device, NULL);
    job_prepare(&job);
    job_step(&job);
    job_close(&job);
    host_settle();
    MUST(&job, clReleaseDevice, job.device);
}

/* The clone inherits the arguments, and keeps them when the original changes and goes. */
static void cloned_kernel(char **words)
{
    (void)words;
    struct job job = job_open(NULL);
    cl_kernel original = job.kernel;
    job.kernel = CALL(&job, clCloneKernel, original, NULL);
    cl_mem other = job_buffer(&job, CL_MEM_READ_WRITE);
    job_bind(&job, original, other);
    MUST(&job, clReleaseKernel, original);
    MUST(&job, clReleaseMemObject, other);
    job_step(&job);
    job_close(&job);
}

static void finish_with_program(struct job *job, cl_program program)
{
    EXPECT(program);
    MUST(job, clReleaseKernel, job->kernel);
    MUST(job, clReleaseProgram, job->program);
    job->program = program;
    job->kernel = job_kernel(job, "twice");
    job_bind(job, job->kernel, job->buffer);
    job_step(job);
    job_close(job);
}

static void compile_and_link(char **words)
{
    (void)words;
    struct job job = job_open(NULL);
    const char *header_name = "doubled.h";
    const char *sources[] = {
        "int doubled(int value);\n",
        "#include \"doubled.h\"\nint doubled(int value) { return 2 * value; }\n",
        "#include \"doubled.h\"\nkernel void twice(global int *data, int count)\n"
        "{ data[get_global_id(0)] = doubled(data[get_global_id(0)]); }\n",
    };
    cl_program parts[COUNT_OF(sources)];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = CALL(&job, clCreateProgramWithSource, job.context, 1, &sources[i], NULL, NULL);
    for (size_t i = 1; i < COUNT_OF(parts); i++)
        MUST(&job, clCompileProgram, parts[i], 1, &job.device, "", 1, parts, &header_name, NULL, NULL);
    cl_program linked =
        CALL(&job, clLinkProgram, job.context, 1, &job.device, "", 2, parts + 1, NULL, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        MUST(&job, clReleaseProgram, parts[i]);
    finish_with_program(&job, linked);
}

static void from_binary(char **words)
{
    (void)words;
    struct job job = job_open(NULL);
    size_t size = 0;
    MUST(&job, clGetProgramInfo, job.program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = malloc(size);
    MUST(&job, clGetProgramInfo, job.program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    cl_program program = CALL(&job, clCreateProgramWithBinary, job.context, 1, &job.device, &size,
                              (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    MUST(&job, clBuildProgram, program, 1, &job.device, "", NULL, NULL);
    finish_with_program(&job, program);
}

/* The kernel keeps its program alive, and the queue its context. */
static void early_releases(char **words)
{
    (void)words;
    struct job job = job_open(NULL);
    MUST(&job, clReleaseKernel, job.kernel);
    MUST(&job, clCreateKernelsInProgram, job.program, 1, &job.kernel, NULL);
    MUST(&job, clReleaseProgram, job.program);
    MUST(&job, clReleaseContext, job.context);
    job_bind(&job, job.kernel, job.buffer);
    job_launch(&job, job.kernel);
    MUST(&job, clReleaseKernel, job.kernel);
    job_sum(&job, job.buffer);
    MUST(&job, clReleaseMemObject, job.buffer);
    MUST(&job, clReleaseCommandQueue, job.queue);
}

int main(int argc, char **argv)
{
    static const struct variant variants[] = {
        {"svm", shared_memory},
        {"sub-buffer", sub_buffer},
        {"sub-device", sub_device},
        {"clone", cloned_kernel},
        {"link", compile_and_link},
        {"binary", from_binary},
        {"early-releases", early_releases},
    };
    (void)argc;
    return host_run_variant(variants, COUNT_OF(variants), argv);
}
