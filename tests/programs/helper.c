/* Ready kernels, queues and events. All their kernels are in one program, so that a test run compiles it
 * once. */
#include "helper.h"

#include <stdint.h>
#include <time.h>

#define MOST_QUEUES 16
#define SPIN_STEPS_PER_SECOND 5e8
#define HELD (-1)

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
                             "}\n"
                             "kernel void hold(global float *out, long address)\n"
                             "{\n"
                             "    volatile global long *state = (volatile global long *)address;\n"
                             "    for (*state = -1; *state == -1;)\n"
                             "        continue;\n"
                             "    out[*state] = 1.0f;\n"
                             "}\n";

static cl_command_queue queues[MOST_QUEUES];
static int queue_count;
/* HELD while kernel "hold" waits; then the offset at which it writes. */
static _Atomic cl_long held_state;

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

cl_kernel helper_spinner(double seconds)
{
    return ready_kernel("spin", NULL, (cl_long)(seconds * SPIN_STEPS_PER_SECOND));
}

cl_kernel helper_held(void)
{
    return ready_kernel("hold", NULL, (cl_long)(intptr_t)&held_state);
}

void helper_await_held(void)
{
    CHECK(clFlush(probe.queue));
    while (held_state != HELD)
        helper_sleep(0.001);
}

void helper_release_held(bool fault)
{
    held_state = fault ? FAR_OFFSET : 0;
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
