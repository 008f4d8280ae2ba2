/* Counts the launches, and makes the chosen one the fault. Only atomics are used, which ThreadSanitizer
 * does not see in this uninstrumented program: a mutex would order the threads and hide races. */
#include "workload.h"

#include <unistd.h>

static atomic_long begun, returned;

long launch_count(void)
{
    return begun;
}

/* The launch to be killed waits until all before it have returned, and those after it wait for it. */
static void await_turn(long number)
{
    long killed = workload.killed_launch;
    while (killed && number >= killed && returned < (number == killed ? killed - 1 : killed))
        usleep(50);
}

void launch(struct shared_state *shared, struct order order)
{
    static const size_t one = 1;
    long number = ++begun;
    cl_int far = number == workload.far_launch;
    cl_uint waits = order.after ? 1 : 0;
    const cl_event *after = order.after ? &order.after : NULL;
    if (order.cancelled && (far || number == workload.killed_launch))
        workload.spared = true;
    shared->expected_tally += order.buffer == shared->tally;
    CHECK(clSetKernelArg(order.kernel, 0, sizeof order.buffer, &order.buffer));
    CHECK(clSetKernelArg(order.kernel, 1, sizeof far, &far));

    cl_command_queue queue = order.queue;
    cl_kernel kernel = order.kernel;
    cl_event *done = order.done;
    await_turn(number);
    if (far) /* NOLINT(bugprone-branch-clone): the line is what tells this launch from the others */
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, waits, after, done)); /* @far */
    else
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, waits, after, done));
    returned++;
}
