/* The upload of a read-only input was forgotten. The corrected mode writes it in the variant's way. */
#include "probe.h"

#include <string.h>

#define SIZE 256

static void supply(cl_command_queue queue, cl_mem in)
{
    static const char zeroes[SIZE];
    if (probe_is("write"))
        CHECK(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, SIZE, zeroes, 0, NULL, NULL));
    if (probe_is("fill"))
        CHECK(clEnqueueFillBuffer(queue, in, zeroes, 4, 0, SIZE, 0, NULL, NULL));
    if (probe_is("copy"))
        CHECK(clEnqueueCopyBuffer(queue, probe_buffer(SIZE), in, 0, 0, SIZE, 0, NULL, NULL));
    if (probe_is("map")) {
        cl_int code;
        void *view = clEnqueueMapBuffer(queue, in, CL_TRUE, CL_MAP_WRITE, 0, SIZE, 0, NULL, NULL, &code);
        probe_check(code, "clEnqueueMapBuffer");
        memset(view, 0, SIZE);
        CHECK(clEnqueueUnmapMemObject(queue, in, view, 0, NULL, NULL));
    }
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "write fill copy map");
    cl_int code;
    cl_mem in = clCreateBuffer(probe.context, CL_MEM_READ_ONLY, SIZE, NULL, &code); /* @culprit */
    probe_check(code, "clCreateBuffer");
    if (probe.fixed)
        supply(probe.queue, in);

    cl_kernel kernel = probe_stock_kernel("copy");
    cl_mem out = probe_buffer(SIZE);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));
    CHECK(clReleaseMemObject(in));
    return probe_end();
}
