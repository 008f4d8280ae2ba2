/* Calls that fail. With `fixed` the program gets past the failure; without it, it ignores it or gives up. */
#include "helper.h"

#include <unistd.h>

static const char needs_gain[] = "kernel void amplify(global float *data) { data[0] *= GAIN; }\n";

static void work(void)
{
    helper_launch(probe.queue, helper_scatter(NULL, 0), NULL, NULL);
    CHECK(clFinish(probe.queue));
}

static cl_int build(const char *options)
{
    const char *source = needs_gain;
    cl_program program = clCreateProgramWithSource(probe.context, 1, &source, NULL, NULL);
    cl_int code = clBuildProgram(program, 0, NULL, options, NULL, NULL); /* @build */
    CHECK(clReleaseProgram(program));
    return code;
}

/* That another source builds does not make up for this one. */
static void retry_build(void)
{
    helper_print("code", build(""));
    if (probe.fixed)
        CHECK(build("-DGAIN=2"));
    work();
}

static void try_format(void)
{
    cl_int code;
    cl_image_format format = {CL_RGBx, CL_UNORM_SHORT_555};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 4, 4};
    cl_mem image = clCreateImage(probe.context, 0, &format, &shape, NULL, &code); /* @format */
    helper_print("code", code);
    if (image || !probe.fixed)
        exit(1);
}

static void shrink_buffer(void)
{
    cl_mem buffer = NULL;
    for (size_t size = (size_t)1 << 50; !buffer && size; size = probe.fixed ? size >> 20 : 0)
        buffer = clCreateBuffer(probe.context, 0, size, NULL, NULL); /* @buffer */
    helper_print("code", helper_read(probe.queue, buffer, &(float){0}));
}

static void shrink_group(void)
{
    cl_kernel kernel = helper_scatter(probe_buffer(1 << 18), 0);
    size_t all = 1 << 16;
    cl_int code = -1;
    for (size_t group = all; code && group; group = probe.fixed ? group / 32 : 0)
        code = clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &all, &group, 0, 0, 0); /* @group */
}

static void other_name(void)
{
    cl_program program = probe_program(needs_gain, "-DGAIN=2");
    const char *name = probe_is("misspelt") ? "amplyfi" : "amplify_fast";
    if (!clCreateKernel(program, name, NULL) && probe.fixed) /* @name */
        probe_kernel(program, "amplify");
}

/* The next buffer looks like a replacement, until the kernel is given the one that was never made. */
static void null_argument(void)
{
    cl_mem huge = clCreateBuffer(probe.context, 0, (size_t)1 << 50, NULL, NULL); /* @null-argument */
    cl_mem small = probe_buffer(64);
    cl_kernel kernel = helper_scatter(small, 0);
    CHECK(clSetKernelArg(kernel, 0, sizeof huge, probe.fixed ? &small : &huge));
    helper_launch(probe.queue, kernel, NULL, NULL);
    helper_print("code", clFinish(probe.queue));
    exit(0);
}

static void release_null(void)
{
    cl_mem never_made = NULL;
    if (probe.fixed)
        helper_print("code", clReleaseMemObject(never_made));
    else
        helper_print("code", helper_read(probe.queue, never_made, &(float){0}));
}

static void end_without_exit(void)
{
    build("");
    if (probe.fixed)
        CHECK(build("-DGAIN=2"));
    if (probe_is("aborts"))
        abort();
    _exit(0);
}

static void allocate_svm(void)
{
    cl_svm_mem_flags flags = probe_is("svm-fine") ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0;
    size_t size = probe_is("svm-size") ? (size_t)1 << 50 : 4096;
    void *data = clSVMAlloc(probe.context, flags, size, probe_is("svm-alignment") ? 24 : 0); /* @svm */
    if (!data && probe.fixed)
        data = clSVMAlloc(probe.context, 0, 4096, 0);
    helper_print("allocated", data != NULL);
    clSVMFree(probe.context, data);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } variants[] = {
        {"build", retry_build},           {"format", try_format},         {"buffer", shrink_buffer},
        {"group", shrink_group},          {"name", other_name},           {"misspelt", other_name},
        {"null-argument", null_argument}, {"null", release_null},         {"aborts", end_without_exit},
        {"leaves", end_without_exit},     {"svm", allocate_svm},          {"svm-size", allocate_svm},
        {"svm-fine", allocate_svm},       {"svm-alignment", allocate_svm}};
    probe_start(
        argc, argv,
        "build format buffer group name misspelt null-argument null aborts leaves svm svm-size svm-fine "
        "svm-alignment");
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
        if (probe_is(variants[i].name))
            variants[i].run();
    return helper_end();
}
