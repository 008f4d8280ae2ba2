/* The job that the test hosts run. */
#include "job.h"

#include <stdlib.h>
#include <string.h>

const char *const job_source = "kernel void twice(global int *data, int count)\n"
                               "{\n"
                               "    if (data && get_global_id(0) < count)\n"
                               "        data[get_global_id(0)] *= 2;\n"
                               "}\n";

struct job job_find(void *loader)
{
    struct job job = {.loader = loader};
    const char *wanted = getenv("PROBE_PLATFORM");
    cl_platform_id platforms[16];
    cl_uint count = 0;
    MUST(&job, clGetPlatformIDs, COUNT_OF(platforms), platforms, &count);
    for (cl_uint i = 0; i < count && i < COUNT_OF(platforms) && !job.platform; i++) {
        char name[256];
        MUST(&job, clGetPlatformInfo, platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (!wanted || strstr(name, wanted)) {
            host_say("platform %s", name);
            job.platform = platforms[i];
        }
    }
    EXPECT(job.platform);
    MUST(&job, clGetDeviceIDs, job.platform, CL_DEVICE_TYPE_ALL, 1, &job.device, NULL);
    return job;
}

void job_prepare(struct job *job)
{
    const char *source = job_source;
    job->context = CALL(job, clCreateContext, NULL, 1, &job->device, NULL, NULL, NULL);
    job->queue = CALL(job, clCreateCommandQueue, job->context, job->device, 0, NULL);
    job->program = CALL(job, clCreateProgramWithSource, job->context, 1, &source, NULL, NULL);
    EXPECT(job->context && job->queue && job->program);
    MUST(job, clBuildProgram, job->program, 1, &job->device, "", NULL, NULL);
    job->kernel = job_kernel(job, "twice");
    job->buffer = job_buffer(job, CL_MEM_READ_WRITE);
    job_bind(job, job->kernel, job->buffer);
}

struct job job_open(void *loader)
{
    struct job job = job_find(loader);
    job_prepare(&job);
    return job;
}

void job_close(const struct job *job)
{
    MUST(job, clReleaseKernel, job->kernel);
    MUST(job, clReleaseMemObject, job->buffer);
    MUST(job, clReleaseProgram, job->program);
    MUST(job, clReleaseCommandQueue, job->queue);
    MUST(job, clReleaseContext, job->context);
}

cl_mem job_buffer(const struct job *job, cl_mem_flags flags)
{
    cl_int ones[JOB_ITEMS];
    for (int i = 0; i < JOB_ITEMS; i++)
        ones[i] = 1;
    cl_mem buffer =
        CALL(job, clCreateBuffer, job->context, flags | CL_MEM_COPY_HOST_PTR, sizeof ones, ones, NULL);
    EXPECT(buffer);
    return buffer;
}

cl_kernel job_kernel(const struct job *job, const char *name)
{
    cl_kernel kernel = CALL(job, clCreateKernel, job->program, name, NULL);
    EXPECT(kernel);
    return kernel;
}

void job_bind(const struct job *job, cl_kernel kernel, cl_mem buffer)
{
    cl_int count = JOB_ITEMS;
    MUST(job, clSetKernelArg, kernel, 0, sizeof buffer, &buffer);
    MUST(job, clSetKernelArg, kernel, 1, sizeof count, &count);
}

void job_launch(const struct job *job, cl_kernel kernel)
{
    size_t size = JOB_ITEMS;
    MUST(job, clEnqueueNDRangeKernel, job->queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL);
}

void job_sum(const struct job *job, cl_mem buffer)
{
    cl_int data[JOB_ITEMS];
    MUST(job, clEnqueueReadBuffer, job->queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL);
    int sum = 0;
    for (int i = 0; i < JOB_ITEMS; i++)
        sum += data[i];
    host_say("sum %d", sum);
}

void job_step(const struct job *job)
{
    job_launch(job, job->kernel);
    job_sum(job, job->buffer);
    MUST(job, clFinish, job->queue);
}

void job_run(void *loader)
{
    struct job job = job_open(loader);
    job_step(&job);
    job_close(&job);
}

void job_misspell(const struct job *job)
{
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = CALL(job, clCreateKernel, job->program, "twise", &code); /* @misspell */
    EXPECT(!kernel && code == CL_INVALID_KERNEL_NAME);
}
