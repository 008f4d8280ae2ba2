/* What the benchmark programs share. A step is two clSetKernelArg calls and a launch.
 * PROBE_PLATFORM picks the platform, and figures are printed as name=value, as in the probes. */
#ifndef STEP_H
#define STEP_H

#include "probe.h"

#include <time.h>

enum { STEP_BATCH = 100, STEP_WORK_ITEMS = 1024, STEP_GROUP = 64 };

/* Like CHECK, without the cost of a call when all is well. */
#define MUST(call)                      \
    do {                                \
        cl_int result = (call);         \
        if (result != CL_SUCCESS)       \
            probe_check(result, #call); \
    } while (0)

/* What one stream of steps needs. */
struct lane {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer;
};

/* Has two kernels, which take (global float *data, int count): "empty", and "spin", whose time grows
 * with count. */
cl_program step_program(cl_context context);
cl_mem step_buffer(cl_context context);
struct lane step_open_lane(cl_context context, cl_program program, const char *kernel);
/* Does not wait. */
void step_close_lane(const struct lane *lane);

/* Calls body(number) from frames that spell the number, so that each number has a stack of its own. */
void step_from_new_stack(void (*body)(long), long number);

/* Nanoseconds. */
double step_clock(clockid_t clock);
/* The most memory that the process has had resident. */
unsigned long step_peak_kib(void);
/* A number from the command line; exits if it is not above 0. */
double step_number(const char *word);

/* Inlined, so that they add no frame to the stack. */
__attribute__((always_inline)) static inline void step_set(const struct lane *lane, cl_int count)
{
    MUST(clSetKernelArg(lane->kernel, 0, sizeof lane->buffer, &lane->buffer));
    MUST(clSetKernelArg(lane->kernel, 1, sizeof count, &count));
}

__attribute__((always_inline)) static inline void step_launch(const struct lane *lane, cl_event *event)
{
    static const size_t global = STEP_WORK_ITEMS, local = STEP_GROUP;
    MUST(clEnqueueNDRangeKernel(lane->queue, lane->kernel, 1, NULL, &global, &local, 0, NULL, event));
}

#endif
