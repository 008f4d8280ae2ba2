/* The launch is rounded up to whole groups, and the spare work-items leave in front of a barrier. Without
 * CLBLAME_RACES, a driver may hang or crash on it. */
#include "probe.h"

static const char source[] = "kernel void spread(global int *data, int count)\n"
                             "{\n"
                             "    local int first;\n"
                             "    int at = get_global_id(0);\n"
                             "    if (!FIXED && at >= count) return;\n"
                             "    if (get_local_id(0) == 0) first = data[at];\n"
                             "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
                             "    if (at < count) data[at] = first;\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_kernel kernel = probe_kernel(probe_program(source, probe.fixed ? "-DFIXED=1" : "-DFIXED=0"), "spread");
    const cl_int count = 255;
    const size_t global = 256, local = 64;
    cl_mem data = probe_buffer(count * sizeof(cl_int));
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof count, &count));
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &global, &local, 0, 0, 0)); /* @culprit */
    return probe_end();
}
