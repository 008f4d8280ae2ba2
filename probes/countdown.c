/* A kernel counts a float down from 1e8, where subtracting 1 changes nothing. A display's run-time limit
 * kills it; without one the program hangs. The loop gives up after NUMBER billion steps, 10 by default. */
#include "probe.h"

static const char source[] = "kernel void count_down(global float *result, float left, long most_steps)\n"
                             "{\n"
                             "    for (long step = 0; left > 0 && step < most_steps; step++)\n"
                             "        left -= 1.0f;\n"
                             "    *result = left;\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "count_down");
    cl_mem result = probe_buffer(sizeof(float));
    CHECK(clSetKernelArg(kernel, 0, sizeof result, &result));

    float start = probe.fixed ? 1e6f : 1e8f;
    cl_long most_steps = (cl_long)((probe.number > 0 ? probe.number : 10) * 1e9);
    CHECK(clSetKernelArg(kernel, 1, sizeof start, &start));
    CHECK(clSetKernelArg(kernel, 2, sizeof most_steps, &most_steps));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL)); /* @culprit */
    float left;
    CHECK(clEnqueueReadBuffer(probe.queue, result, CL_TRUE, 0, sizeof left, &left, 0, 0, 0)); /* @symptom */
    printf("left=%g\n", left);
    return probe_end();
}
