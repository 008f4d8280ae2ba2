/* A kernel counts a float down from 1e8, where subtracting 1 changes nothing. A display's run-time limit
 * kills it; without one the program hangs. The loop gives up after about NUMBER seconds, 10 by default. */
#include "probe.h"

#include <time.h>

static const char source[] = "kernel void count_down(global float *result, float left, long most_steps)\n"
                             "{\n"
                             "    for (long step = 0; left > 0 && step < most_steps; step++)\n"
                             "        left -= 1.0f;\n"
                             "    *result = left;\n"
                             "}\n";

static void set_loop(cl_kernel kernel, float start, cl_long most_steps)
{
    CHECK(clSetKernelArg(kernel, 1, sizeof start, &start));
    CHECK(clSetKernelArg(kernel, 2, sizeof most_steps, &most_steps));
}

/* The best of a few tries, since the first includes compiling. */
static double steps_per_second(cl_kernel kernel)
{
    const cl_long steps = 2000000;
    double best = 0;
    set_loop(kernel, 1e8f, steps);
    for (int i = 0; i < 5; i++) {
        struct timespec from, to;
        clock_gettime(CLOCK_MONOTONIC, &from);
        CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));
        CHECK(clFinish(probe.queue));
        clock_gettime(CLOCK_MONOTONIC, &to);
        double rate = steps / (to.tv_sec - from.tv_sec + (to.tv_nsec - from.tv_nsec) * 1e-9);
        best = rate > best ? rate : best;
    }
    return best;
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "count_down");
    cl_mem result = probe_buffer(sizeof(float));
    CHECK(clSetKernelArg(kernel, 0, sizeof result, &result));

    double seconds = probe.number > 0 ? probe.number : 10;
    set_loop(kernel, probe.fixed ? 1e6f : 1e8f, (cl_long)(seconds * steps_per_second(kernel)));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL)); /* @culprit */
    float left;
    CHECK(clEnqueueReadBuffer(probe.queue, result, CL_TRUE, 0, sizeof left, &left, 0, 0, 0)); /* @symptom */
    printf("left=%g\n", left);
    return probe_end();
}
