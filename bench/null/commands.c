/* Arguments, commands and waits, none of which does anything. */
#include "null.h"

#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return index < NULL_ARGUMENTS ? CL_SUCCESS : CL_INVALID_ARG_INDEX;
}

static cl_int accept(cl_event *event)
{
    if (event)
        *event = object_create_event();
    return CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, WAITS)
{
    return accept(event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                          void *host, WAITS)
{
    return accept(event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *host, WAITS)
{
    return accept(event);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, WAITS, cl_int *code)
{
    static cl_ulong page[512];
    bool fits = size <= sizeof page;
    cl_int result = fits ? accept(event) : CL_MAP_FAILURE;
    if (code)
        *code = result;
    return fits ? page : NULL;
}

static cl_int unmap(cl_command_queue queue, cl_mem memory, void *pointer, WAITS)
{
    return accept(event);
}

static cl_int synchronise(cl_command_queue queue, WAITS)
{
    return accept(event);
}

static cl_int finish(cl_command_queue queue)
{
    return CL_SUCCESS;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    return CL_SUCCESS;
}

static cl_int set_user_event_status(cl_event event, cl_int status)
{
    return CL_SUCCESS;
}

static cl_int set_callback(cl_event event, cl_int trigger, void (*notify)(cl_event, cl_int, void *),
                           void *data)
{
    notify(event, trigger, data);
    return CL_SUCCESS;
}

void commands_install(void)
{
    null_dispatch.clSetKernelArg = set_argument;
    null_dispatch.clEnqueueNDRangeKernel = launch;
    null_dispatch.clEnqueueReadBuffer = read_buffer;
    null_dispatch.clEnqueueWriteBuffer = write_buffer;
    null_dispatch.clEnqueueMapBuffer = map_buffer;
    null_dispatch.clEnqueueUnmapMemObject = unmap;
    null_dispatch.clEnqueueMarkerWithWaitList = synchronise;
    null_dispatch.clEnqueueBarrierWithWaitList = synchronise;
    null_dispatch.clFlush = finish;
    null_dispatch.clFinish = finish;
    null_dispatch.clWaitForEvents = wait_for_events;
    null_dispatch.clSetUserEventStatus = set_user_event_status;
    null_dispatch.clSetEventCallback = set_callback;
}
