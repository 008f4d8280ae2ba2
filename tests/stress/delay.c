#include "delay.h"

#include <CL/cl_icd.h>
#include <stdatomic.h>

static void (*_Atomic pending)(void);

void delay_after_next_command(void (*meanwhile)(void))
{
    pending = meanwhile;
}

static cl_int delay(cl_int code)
{
    void (*meanwhile)(void) = atomic_exchange(&pending, NULL);
    if (meanwhile)
        meanwhile();
    return code;
}

static const cl_icd_dispatch *driver_of(cl_command_queue queue)
{
    return *(cl_icd_dispatch **)queue;
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event *waits,
                     cl_event *event)
{
    return delay(driver_of(queue)->clEnqueueTask(queue, kernel, wait_count, waits, event));
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *host, cl_uint wait_count, const cl_event *waits,
                           cl_event *event)
{
    cl_int code = driver_of(queue)->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host,
                                                        wait_count, waits, event);
    return blocking ? delay(code) : code;
}
