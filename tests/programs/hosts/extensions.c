/* Work that reaches the driver through extensions. The first word of each variant is the loader. */
#include "../../fake_driver/extension_types.h"
#include "job.h"

#include <CL/cl_gl.h>
#include <dlfcn.h>
#include <string.h>

#define EXTENSION(job, name, ...) ((name##_type *)extension(job, #name))(__VA_ARGS__)
#define MUST_EXTENSION(job, name, ...) EXPECT(EXTENSION(job, name, __VA_ARGS__) == CL_SUCCESS)

static void *extension(const struct job *job, const char *name)
{
    void *function = CALL(job, clGetExtensionFunctionAddressForPlatform, job->platform, name);
    EXPECT(function);
    return function;
}

static struct job open_job(char **words)
{
    return job_open(host_open(words[0], RTLD_LOCAL));
}

/* Leaves a handle that the mock gives to the next buffer. What a tool remembers of it (tiny, never
 * written, released while an argument) would be a finding if it were held against that buffer. */
static cl_mem retire_buffer(const struct job *job)
{
    cl_mem buffer = CALL(job, clCreateBuffer, job->context, CL_MEM_READ_ONLY, 4, NULL, NULL);
    job_bind(job, job->kernel, buffer);
    MUST(job, clReleaseMemObject, buffer);
    return buffer;
}

static void upload_ones(const struct job *job, cl_mem buffer)
{
    cl_int ones[JOB_ITEMS];
    for (int i = 0; i < JOB_ITEMS; i++)
        ones[i] = 1;
    MUST(job, clEnqueueWriteBuffer, job->queue, buffer, CL_TRUE, 0, sizeof ones, ones, 0, NULL, NULL);
}

static void compute_in(const struct job *job, cl_mem buffer)
{
    job_bind(job, job->kernel, buffer);
    job_launch(job, job->kernel);
    job_sum(job, buffer);
}

static void close_with(const struct job *job, cl_mem buffer)
{
    MUST(job, clReleaseMemObject, buffer);
    job_close(job);
}

static void nvidia_buffer(char **words)
{
    struct job job = open_job(words);
    cl_mem retired = retire_buffer(&job);
    cl_mem buffer = EXTENSION(&job, clCreateBufferNV, job.context, 0, 1, JOB_BYTES, NULL, NULL);
    EXPECT(buffer == retired);
    upload_ones(&job, buffer);
    compute_in(&job, buffer);
    close_with(&job, buffer);
}

static void unknown_buffer(char **words)
{
    struct job job = open_job(words);
    cl_mem retired = retire_buffer(&job);
    cl_mem buffer = EXTENSION(&job, clCreateBufferMOCK, job.context, JOB_BYTES);
    EXPECT(buffer == retired);
    upload_ones(&job, buffer);
    compute_in(&job, buffer);
    close_with(&job, buffer);
}

static void gl_buffer(char **words)
{
    struct job job = open_job(words);
    cl_mem retired = retire_buffer(&job);
    cl_mem buffer = CALL(&job, clCreateFromGLBuffer, job.context, CL_MEM_READ_WRITE, 1, NULL);
    EXPECT(buffer == retired);
    MUST(&job, clEnqueueAcquireGLObjects, job.queue, 1, &buffer, 0, NULL, NULL);
    compute_in(&job, buffer);
    MUST(&job, clEnqueueReleaseGLObjects, job.queue, 1, &buffer, 0, NULL, NULL);
    close_with(&job, buffer);
}

static void egl_image(char **words)
{
    struct job job = open_job(words);
    char display = 0;
    char picture = 0;
    cl_mem retired = retire_buffer(&job);
    cl_mem image = EXTENSION(&job, clCreateFromEGLImageKHR, job.context, &display, &picture,
                             CL_MEM_READ_WRITE, NULL, NULL);
    EXPECT(image == retired);
    MUST_EXTENSION(&job, clEnqueueAcquireEGLObjectsKHR, job.queue, 1, &image, 0, NULL, NULL);
    compute_in(&job, image);
    MUST_EXTENSION(&job, clEnqueueReleaseEGLObjectsKHR, job.queue, 1, &image, 0, NULL, NULL);
    close_with(&job, image);
}

/* One kernel's pointer replaces a released buffer; the other's is never set by clSetKernelArg. */
static void unified_memory(char **words)
{
    struct job job = open_job(words);
    cl_int numbers[JOB_ITEMS] = {JOB_ITEMS / 2};
    cl_int count = JOB_ITEMS;
    void *data = EXTENSION(&job, clDeviceMemAllocINTEL, job.context, job.device, NULL, JOB_BYTES, 0, NULL);
    MUST_EXTENSION(&job, clEnqueueMemcpyINTEL, job.queue, CL_TRUE, data, numbers, JOB_BYTES, 0, NULL, NULL);
    retire_buffer(&job);
    cl_kernel kernels[] = {job.kernel, job_kernel(&job, "twice")};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        MUST_EXTENSION(&job, clSetKernelArgMemPointerINTEL, kernels[i], 0, data);
        MUST(&job, clSetKernelArg, kernels[i], 1, sizeof count, &count);
        job_launch(&job, kernels[i]);
    }
    MUST_EXTENSION(&job, clEnqueueMemcpyINTEL, job.queue, CL_TRUE, numbers, data, JOB_BYTES, 0, NULL, NULL);
    host_say("sum %d", numbers[0]);
    MUST_EXTENSION(&job, clMemBlockingFreeINTEL, job.context, data);
    MUST(&job, clReleaseKernel, kernels[1]);
    job_close(&job);
}

/* Only the extension writes the buffer, and its event may get the handle of one that was released. */
static void unknown_enqueue(char **words)
{
    struct job job = open_job(words);
    cl_event event = NULL;
    MUST(&job, clEnqueueMarkerWithWaitList, job.queue, 0, NULL, &event);
    MUST(&job, clFinish, job.queue);
    MUST(&job, clReleaseEvent, event);
    cl_mem buffer = CALL(&job, clCreateBuffer, job.context, CL_MEM_READ_ONLY, JOB_BYTES, NULL, NULL);
    cl_int painted = 0;
    MUST_EXTENSION(&job, clEnqueuePaintMOCK, job.queue, buffer, 0, JOB_ITEMS, 0.125, 0, NULL, &event,
                   &painted, 8);
    EXPECT(painted == 1);
    MUST(&job, clEnqueueMarkerWithWaitList, job.queue, 1, &event, NULL);
    compute_in(&job, buffer);
    MUST(&job, clWaitForEvents, 1, &event);
    MUST(&job, clReleaseEvent, event);
    EXPECT(!CALL(&job, clGetExtensionFunctionAddressForPlatform, job.platform, "clEnqueueAbsentMOCK"));
    close_with(&job, buffer);
}

static void *record_launch(const struct job *job, cl_kernel kernel)
{
    size_t size = JOB_ITEMS;
    void *recording = EXTENSION(job, clCreateCommandBufferKHR, 1, &job->queue, NULL, NULL);
    MUST_EXTENSION(job, clCommandNDRangeKernelKHR, recording, NULL, NULL, kernel, 1, NULL, &size, &size, 0,
                   NULL, NULL, NULL);
    MUST_EXTENSION(job, clFinalizeCommandBufferKHR, recording);
    return recording;
}

static void command_buffer(char **words)
{
    struct job job = open_job(words);
    void *recording = record_launch(&job, job.kernel);
    cl_event done = NULL;
    MUST_EXTENSION(&job, clEnqueueCommandBufferKHR, 0, NULL, recording, 0, NULL, &done);
    MUST(&job, clWaitForEvents, 1, &done);
    MUST(&job, clReleaseEvent, done);
    job_sum(&job, job.buffer);
    host_settle();
    MUST_EXTENSION(&job, clReleaseCommandBufferKHR, recording);
    job_close(&job);
}

/* Not an extension, but only the mock takes IL. The bytes have zeros and no terminator. */
static void intermediate_language(char **words)
{
    static const cl_uint spirv_header[] = {0x07230203, 0x00010000, 0, 1, 0xffffffff};
    struct job job = open_job(words);
    MUST(&job, clReleaseKernel, job.kernel);
    MUST(&job, clReleaseProgram, job.program);
    job.program = CALL(&job, clCreateProgramWithIL, job.context, spirv_header, sizeof spirv_header, NULL);
    MUST(&job, clBuildProgram, job.program, 0, NULL, NULL, NULL, NULL);
    job.kernel = job_kernel(&job, "twice");
    compute_in(&job, job.buffer);
    job_close(&job);
}

static cl_kernel bound_kernel(const struct job *job, bool deadly)
{
    cl_kernel kernel = job_kernel(job, deadly ? "deadly" : "twice");
    job_bind(job, kernel, job->buffer);
    return kernel;
}

static void enqueue_by_name(const struct job *job, const char *name, bool deadly)
{
    static cl_int numbers[JOB_ITEMS];
    if (strcmp(name, "clEnqueueCommandBufferKHR") == 0) {
        void *recording = record_launch(job, bound_kernel(job, deadly));
        MUST_EXTENSION(job, clEnqueueCommandBufferKHR, 0, NULL, recording, 0, NULL, NULL);
    } else if (strcmp(name, "clEnqueueMemcpyINTEL") == 0) {
        void *data =
            EXTENSION(job, clDeviceMemAllocINTEL, job->context, job->device, NULL, JOB_BYTES, 0, NULL);
        size_t size = deadly ? 1 << 30 : JOB_BYTES;
        MUST_EXTENSION(job, clEnqueueMemcpyINTEL, job->queue, CL_FALSE, data, numbers, size, 0, NULL, NULL);
    } else {
        EXPECT(strcmp(name, "clEnqueuePaintMOCK") == 0);
        size_t first = deadly ? 1 << 30 : 0;
        MUST_EXTENSION(job, clEnqueuePaintMOCK, job->queue, job->buffer, first, JOB_ITEMS, 1.0, 0, NULL, NULL,
                       numbers, 1);
    }
}

/* Enqueues a launch, the extension that the second word names, and another launch. The third word
 * says which kills the device: "before", "extension" or "after". */
static void lose_device(char **words)
{
    struct job job = open_job(words);
    cl_kernel before = bound_kernel(&job, strcmp(words[2], "before") == 0);
    cl_kernel after = bound_kernel(&job, strcmp(words[2], "after") == 0);
    job_launch(&job, before);
    enqueue_by_name(&job, words[1], strcmp(words[2], "extension") == 0);
    job_launch(&job, after);
    cl_int first = 0;
    host_say("read %d", CALL(&job, clEnqueueReadBuffer, job.queue, job.buffer, CL_TRUE, 0, sizeof first,
                             &first, 0, NULL, NULL));
}

int main(int argc, char **argv)
{
    static const struct variant variants[] = {
        {"nvidia-buffer", nvidia_buffer},
        {"unknown-buffer", unknown_buffer},
        {"gl", gl_buffer},
        {"egl", egl_image},
        {"usm", unified_memory},
        {"unknown-enqueue", unknown_enqueue},
        {"command-buffer", command_buffer},
        {"il", intermediate_language},
        {"lose-device", lose_device},
    };
    (void)argc;
    return host_run_variant(variants, COUNT_OF(variants), argv);
}
