/* Each work-item has a private array of 600 KB. It builds, and the launch is refused. */
#include "probe.h"

#define SOURCE(count)                                \
    "kernel void histogram(global int *data)\n"      \
    "{\n"                                            \
    "    volatile private float bins[" #count "];\n" \
    "    bins[data[0]] = 1.0f;\n"                    \
    "    data[1] = bins[data[2]];\n"                 \
    "}\n"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_program program = probe_program(probe.fixed ? SOURCE(16) : SOURCE(150000), NULL); /* @culprit */
    cl_kernel kernel = probe_kernel(program, "histogram");
    cl_mem data = probe_buffer(3 * sizeof(cl_int));
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL)); /* @symptom */
    return probe_end();
}
