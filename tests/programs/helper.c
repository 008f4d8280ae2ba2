/* Ready kernels, queues and events. All their kernels are in one program, so that a test run compiles it
 * once. */
#include "helper.h"

#include <time.h>

#define MOST_QUEUES 16

static const char source[] = "kernel void scatter(global float *out, long offset)\n"
                             "{\n"
                             "    out[offset + get_global_id(0)] = 1.0f;\n"
                             "}\n"
                             "kernel void spin(global float *data, long steps)\n"
                             "{\n"
                             "    float value = *data;\n"
                             "    for (long step = 0; step < steps; step++)\n"
                             "        value = value * 0.5f + 1.0f;\n"
                             "    *data = value;\n"
                             "}\n";

static cl_command_queue queues[MOST_QUEUES];
static int queue_count;

static cl_kernel ready_kernel(const char *name, cl_mem data, cl_long number)
{
    static cl_program program;
    if (!program)
        program = probe_program(source, NULL);
    cl_kernel kernel = probe_kernel(program, name);
    if (!data)
        data = probe_buffer(64);
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof number, &number));
    return kernel;
}

cl_kernel helper_scatter(cl_mem out, cl_long offset)
{
    return ready_kernel("scatter", out, offset);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

cl_kernel helper_spinner(double seconds)
{
    cl_long steps = 2000000;
    cl_kernel kernel = ready_kernel("spin", NULL, steps);
    double shortest = 1e9;
    for (int i = 0; i < HELPER_TRIAL_LAUNCHES; i++) {
        double start = now();
        helper_launch(probe.queue, kernel, NULL, NULL);
        CHECK(clFinish(probe.queue));
        double taken = now() - start;
        shortest = taken < shortest ? taken : shortest;
    }
    steps = (cl_long)(steps * seconds / shortest);
    CHECK(clSetKernelArg(kernel, 1, sizeof steps, &steps));
    return kernel;
}

void helper_warm_up(void)
{
    helper_launch(probe.queue, helper_scatter(NULL, 0), NULL, NULL);
    CHECK(clFinish(probe.queue));
}

void helper_launch(cl_command_queue queue, cl_kernel kernel, cl_event wait, cl_event *done)
{
    size_t one = 1;
    CHECK(
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, wait ? 1 : 0, wait ? &wait : NULL, done));
}

cl_int helper_read(cl_command_queue queue, cl_mem buffer, float *first)
{
    return clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof *first, first, 0, NULL, NULL);
}

cl_command_queue helper_queue(cl_command_queue_properties properties)
{
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(probe.context, probe.device, properties, &code);
    probe_check(code, "clCreateCommandQueue");
    if (queue_count == MOST_QUEUES)
        abort();
    queues[queue_count++] = queue;
    return queue;
}

cl_event helper_user_event(void)
{
    cl_int code;
    cl_event event = clCreateUserEvent(probe.context, &code);
    probe_check(code, "clCreateUserEvent");
    return event;
}

void helper_sleep(double seconds)
{
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - whole) * 1e9)}, NULL);
}

void helper_print(const char *name, cl_int code)
{
    printf("%s=%d\n", name, code);
}

int helper_end(void)
{
    while (queue_count > 0) {
        CHECK(clFinish(queues[--queue_count]));
        CHECK(clReleaseCommandQueue(queues[queue_count]));
    }
    return probe_end();
}
