#include "dawdle.h"

#include <CL/cl_icd.h>

static void (*_Atomic pending)(void);

void dawdle_after_next_read(void (*meanwhile)(void))
{
    pending = meanwhile;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *host, cl_uint wait_count, const cl_event *waits,
                           cl_event *event)
{
    const cl_icd_dispatch *driver = *(cl_icd_dispatch **)queue;
    cl_int code =
        driver->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, wait_count, waits, event);
    void (*meanwhile)(void) = blocking ? pending : NULL;
    if (meanwhile) {
        pending = NULL;
        meanwhile();
    }
    return code;
}
