/* Each work-item has a private array of 64 KiB. A CPU device keeps those of a whole group on one stack.
 * The kernel reads each page first, so that it meets the stack's guard whatever is mapped beyond that. */
#include "probe.h"

#define SOURCE(count)                                     \
    "kernel void smooth(global int *data)\n"              \
    "{\n"                                                 \
    "    volatile private float window[" #count "];\n"    \
    "    for (int i = 0; i < " #count "; i += 1024)\n"    \
    "        (void)window[i];\n"                          \
    "    window[data[0]] = get_local_id(0);\n"            \
    "    barrier(CLK_GLOBAL_MEM_FENCE);\n"                \
    "    data[2 + get_global_id(0)] = window[data[1]];\n" \
    "}\n"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    size_t items = 256;
    cl_program program = probe_program(probe.fixed ? SOURCE(16) : SOURCE(16384), NULL); /* @build */
    cl_kernel kernel = probe_kernel(program, "smooth");
    cl_mem data = probe_buffer((2 + items) * sizeof(cl_int));
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL)); /* @culprit */
    return probe_end();
}
