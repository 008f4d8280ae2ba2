/* Only a thread itself can set its signal stack, and a native kernel is the way to run code on a driver's.
 * One is enqueued for each thread, and each waits until all have started, so that no thread takes two. */
#include "blame/signal_stacks.h"

#include "common/clock.h"
#include "common/lock.h"

#include <signal.h>
#include <sys/mman.h>

enum { STACK_BYTES = 128 * 1024 };

#define PATIENCE (200 * MILLISECOND)

THREAD_LOCAL const void *signal_stacks_thread_top;

static struct {
    struct lock lock;
    struct condition all_started;
    cl_uint missing;
    uint64_t deadline;
} threads;

static void set_signal_stack(void)
{
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return;
    stack = (stack_t){.ss_sp =
                          mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                      .ss_size = STACK_BYTES};
    if (stack.ss_sp != MAP_FAILED)
        sigaltstack(&stack, NULL);
}

static void CL_CALLBACK on_driver_thread(void *unused)
{
    (void)unused;
    signal_stacks_thread_top = __builtin_frame_address(0);
    set_signal_stack();
    lock_take(&threads.lock);
    if (threads.missing && --threads.missing == 0)
        condition_signal(&threads.all_started);
    while (threads.missing && condition_wait(&threads.all_started, &threads.lock, threads.deadline))
        continue;
    lock_drop(&threads.lock);
}

/* The context is a private one, since a queue would show in the reference count of the program's. */
void signal_stacks_give(const struct driver *driver, const struct device *device)
{
    cl_uint count = 0;
    driver->clGetDeviceInfo(device->handle, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL);
    lock_take(&threads.lock);
    threads.missing = count;
    threads.deadline = clock_now() + PATIENCE;
    lock_drop(&threads.lock);

    cl_context context = driver->clCreateContext(NULL, 1, &device->handle, NULL, NULL, NULL);
    cl_command_queue queue = context
                                 ? driver->clCreateCommandQueue(context, device->handle,
                                                                CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL)
                                 : NULL;
    for (cl_uint i = 0; queue && i < count; i++)
        driver->clEnqueueNativeKernel(queue, on_driver_thread, &count, sizeof count, 0, NULL, NULL, 0, NULL,
                                      NULL);
    cl_event all_ended;
    if (queue && driver->clEnqueueMarkerWithWaitList(queue, 0, NULL, &all_ended) == CL_SUCCESS) {
        driver->clWaitForEvents(1, &all_ended);
        driver->clReleaseEvent(all_ended);
    }
    if (queue)
        driver->clReleaseCommandQueue(queue);
    if (context)
        driver->clReleaseContext(context);
}
