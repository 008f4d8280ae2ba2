/* A kernel adds to a buffer of which only a part, or nothing, has been written. The variant is the command
 * that falls short. */
#include "probe.h"

#include <string.h>

enum { COUNT = 256, SIZE = COUNT * sizeof(cl_int), ROW = 64, GROUP = 16 };

static const char source[] = "kernel void add(global int *sums, int fresh)\n"
                             "{\n"
                             "    size_t id = get_global_id(0);\n"
                             "    if (fresh)\n"
                             "        sums[id] = 0;\n"
                             "    sums[id] += id;\n"
                             "}\n";

static const char zeroes[SIZE];

static cl_mem create(size_t bytes)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(probe.context, CL_MEM_READ_WRITE, bytes, NULL, &code); /* @created */
    probe_check(code, "clCreateBuffer");
    return buffer;
}

static cl_int upload(cl_mem buffer, size_t bytes)
{
    return clEnqueueWriteBuffer(probe.queue, buffer, CL_TRUE, 0, bytes, zeroes, 0, 0, 0); /* @write */
}

static void upload_rows(cl_mem sums, size_t width)
{
    const size_t at[3] = {0}, box[3] = {width, SIZE / ROW, 1};
    cl_command_queue queue = probe.queue;
    CHECK(clEnqueueWriteBufferRect(queue, sums, 1, at, at, box, ROW, 0, 0, 0, zeroes, 0, 0, 0)); /* @rows */
}

static void copy_staged(cl_mem sums, size_t staged)
{
    cl_mem stage = create(SIZE);
    CHECK(upload(stage, staged));
    CHECK(clEnqueueCopyBuffer(probe.queue, stage, sums, 0, 0, SIZE, 0, NULL, NULL)); /* @copy */
    CHECK(clReleaseMemObject(stage));
}

static void clear_mapped(cl_mem sums, size_t bytes)
{
    cl_int code;
    void *view = clEnqueueMapBuffer(probe.queue, sums, 1, CL_MAP_WRITE, 0, bytes, 0, 0, 0, &code); /* @map */
    probe_check(code, "clEnqueueMapBuffer");
    memset(view, 0, bytes);
    CHECK(clEnqueueUnmapMemObject(probe.queue, sums, view, 0, NULL, NULL));
}

static void set_arguments(cl_kernel kernel, cl_mem sums, cl_int fresh)
{
    CHECK(clSetKernelArg(kernel, 0, sizeof sums, &sums));
    CHECK(clSetKernelArg(kernel, 1, sizeof fresh, &fresh));
}

static void prepare(cl_kernel kernel, cl_mem sums)
{
    /* The mistake is to count elements as bytes. */
    size_t bytes = probe.fixed ? SIZE : COUNT, items = bytes / sizeof(cl_int), group = GROUP;
    if (probe_is("write") || (probe_is("nothing") && probe.fixed))
        CHECK(upload(sums, bytes));
    if (probe_is("fill"))
        CHECK(clEnqueueFillBuffer(probe.queue, sums, zeroes, 4, 0, bytes, 0, NULL, NULL)); /* @fill */
    if (probe_is("rows"))
        upload_rows(sums, probe.fixed ? ROW : ROW - sizeof(cl_int));
    if (probe_is("copy"))
        copy_staged(sums, bytes);
    if (probe_is("map"))
        clear_mapped(sums, bytes);
    if (probe_is("kernel")) {
        set_arguments(kernel, sums, true);
        CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &items, &group, 0, 0, 0)); /* @kernel */
    }
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "nothing write fill rows copy map kernel");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "add");
    cl_mem sums = create(SIZE);
    prepare(kernel, sums);
    set_arguments(kernel, sums, false);
    const size_t items = COUNT, group = GROUP;
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &items, &group, 0, 0, 0)); /* @culprit */
    CHECK(clReleaseMemObject(sums));
    return probe_end();
}
