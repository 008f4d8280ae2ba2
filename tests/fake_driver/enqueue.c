#include "enqueue.h"

#include "context.h"
#include "event.h"
#include "memory.h"

#include <stdio.h>

cl_int enqueue_begin(cl_command_queue queue, cl_command_type type, cl_uint wait_count, const cl_event *waits,
                     cl_event *command_out)
{
    engine_enter();
    REQUIRE(QUEUE, queue);
    if (queue->properties & CL_QUEUE_ON_DEVICE)
        return CL_INVALID_COMMAND_QUEUE;
    if (!wait_count != !waits)
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < wait_count; i++) {
        if (!object_is(EVENT, waits[i]))
            return CL_INVALID_EVENT_WAIT_LIST;
        if (waits[i]->base.context != queue->base.context)
            return CL_INVALID_CONTEXT;
        if (waits[i]->status < 0 && personality.failures_spread)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    cl_event command = *command_out = command_create(queue, type, CL_QUEUED);
    command->wait_count = wait_count;
    for (cl_uint i = 0; i < wait_count; i++)
        command_hold(command, waits[i]);
    if (pocl_device && !command_only_orders(command))
        command->gate = pocl.clCreateUserEvent(inner(queue->base.context), NULL);
    return CL_SUCCESS;
}

cl_int enqueue_use(cl_event command, cl_mem memory)
{
    cl_int code = memory_make_resident(memory);
    if (code == CL_SUCCESS)
        command_hold(command, memory);
    return code;
}

static cl_int wait_as_transfer(cl_event command)
{
    cl_int code = event_wait(command);
    if (code == CL_SUCCESS || personality.hides_failures)
        return CL_SUCCESS;
    if (code != DEAD_DEVICE)
        return command->status;
    char message[100];
    snprintf(message, sizeof message, "CL_OUT_OF_RESOURCES error executing %s on %s (Device 0).",
             command->type == CL_COMMAND_READ_BUFFER ? "CL_COMMAND_READ_BUFFER" : "a transfer",
             personality.device_name);
    if (personality.loss == LOSS_ERRORS)
        context_notify(command->base.context, message);
    return engine_report_death(CL_OUT_OF_RESOURCES);
}

cl_int enqueue_end(cl_event command, cl_int code, cl_bool blocking, cl_event *event_out)
{
    if (!command)
        return refuse(code);
    if (pocl_device && command->gate && (code != CL_SUCCESS || command->late_refusal)) {
        pocl.clSetUserEventStatus(command->gate, CL_COMPLETE);
        pocl.clReleaseEvent(command->gate);
    }
    if (code == CL_SUCCESS) {
        engine_submit(command);
        if (blocking)
            code = wait_as_transfer(command);
    } else {
        command_drop_held(command);
    }
    if (code == CL_SUCCESS && event_out)
        *event_out = command;
    else
        object_release(EVENT, command);
    return code == CL_SUCCESS ? code : refuse(code);
}

cl_int enqueue_work(cl_command_queue queue, cl_command_type type, cl_bool blocking, struct work work, WAITS)
{
    cl_event command = NULL;
    cl_int code = enqueue_begin(queue, type, wait_count, waits, &command);
    if (command)
        command->work = work;
    return enqueue_end(command, code, blocking, event_out);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, WAITS)
{
    return enqueue_work(queue, CL_COMMAND_MARKER, false, (struct work){0}, wait_count, waits, event_out);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, WAITS)
{
    return enqueue_work(queue, CL_COMMAND_BARRIER, false, (struct work){0}, wait_count, waits, event_out);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event_out)
{
    return event_out ? clEnqueueMarkerWithWaitList(queue, 0, NULL, event_out) : CL_INVALID_VALUE;
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint wait_count, const cl_event *waits)
{
    return wait_count && waits ? clEnqueueBarrierWithWaitList(queue, wait_count, waits, NULL)
                               : CL_INVALID_VALUE;
}
