/* A kernel uses a buffer in a way that the host has ruled out: it writes one that is CL_MEM_READ_ONLY, adds
 * to one that is CL_MEM_WRITE_ONLY, or writes one that is still mapped for reading. Most drivers let all of
 * these pass. */
#include "probe.h"

static const char source[] = "kernel void add(global int *sums)\n"
                             "{\n"
                             "    sums[get_global_id(0)] += 1;\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "read_only write_only mapped partly_mapped");
    cl_command_queue queue = probe.queue;
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "add");
    cl_mem_flags flags = CL_MEM_READ_WRITE;
    if (!probe.fixed && probe_is("read_only"))
        flags = CL_MEM_READ_ONLY;
    if (!probe.fixed && probe_is("write_only"))
        flags = CL_MEM_WRITE_ONLY;

    cl_int code, values[64] = {0};
    size_t bytes = sizeof values, items = 32;
    cl_mem sums =
        clCreateBuffer(probe.context, flags | CL_MEM_COPY_HOST_PTR, bytes, values, &code); /* @created */
    probe_check(code, "clCreateBuffer");
    CHECK(clSetKernelArg(kernel, 0, sizeof sums, &sums));

    void *view = NULL;
    if (probe_is("mapped") || probe_is("partly_mapped")) {
        size_t from = probe_is("mapped") ? 0 : bytes / 2;
        view = clEnqueueMapBuffer(queue, sums, 1, CL_MAP_READ, from, bytes / 2, 0, 0, 0, &code); /* @mapped */
        probe_check(code, "clEnqueueMapBuffer");
    }
    if (view && probe.fixed)
        CHECK(clEnqueueUnmapMemObject(queue, sums, view, 0, NULL, NULL));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL)); /* @culprit */
    if (view && !probe.fixed)
        CHECK(clEnqueueUnmapMemObject(queue, sums, view, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, bytes, values, 0, NULL, NULL));
    probe_print("sum", values[0]);
    CHECK(clReleaseMemObject(sums));
    return probe_end();
}
