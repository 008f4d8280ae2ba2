/* The mock's commands and waits, and the death of its device. */
#include "mock.h"

#include <string.h>

static _Atomic bool dead;

bool mock_alive(void)
{
    return !dead;
}

static bool all_live(cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++)
        if (!mock_find(EVENT, events[i]))
            return false;
    return true;
}

cl_int mock_enqueue(cl_command_queue queue, bool deadly, cl_uint waits, const cl_event *wait_list,
                    cl_event *event)
{
    const struct object *object = mock_find(QUEUE, queue);
    if (!object)
        return mock_refuse_handle(QUEUE);
    if (!mock_find(CONTEXT, object->context))
        return mock_refuse_handle(CONTEXT);
    if (!waits != !wait_list || !all_live(waits, wait_list))
        return mock_refuse(CL_INVALID_EVENT_WAIT_LIST);
    if (deadly)
        dead = true;
    if (!event)
        return CL_SUCCESS;
    cl_int code = CL_SUCCESS;
    struct object *made = mock_create(EVENT, object->context, &code);
    if (made) {
        made->lost = dead;
        *event = (cl_event)made;
    }
    return code;
}

void mock_execute(const struct invocation *invocation)
{
    const struct object *buffer = mock_find(MEMORY, invocation->buffer);
    cl_int *data = buffer ? (cl_int *)buffer->bytes : invocation->pointer;
    cl_int count = invocation->count;
    if (buffer && count > (cl_int)(buffer->size / sizeof *data))
        count = (cl_int)(buffer->size / sizeof *data);
    for (cl_int i = 0; data && !dead && i < count; i++)
        data[i] = (cl_int)(2U * (cl_uint)data[i]);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local, cl_uint waits,
                              const cl_event *wait_list, cl_event *event)
{
    (void)offset;
    const struct object *object = mock_find(KERNEL, kernel);
    if (!object)
        return mock_refuse_handle(KERNEL);
    if (dimensions < 1 || dimensions > 3)
        return mock_refuse(CL_INVALID_WORK_DIMENSION);
    if (!global)
        return mock_refuse(CL_INVALID_GLOBAL_WORK_SIZE);
    for (cl_uint i = 0; local && i < dimensions; i++)
        if (local[i] == 0 || local[i] > MOCK_LARGEST_GROUP || global[i] % local[i] != 0)
            return mock_refuse(CL_INVALID_WORK_GROUP_SIZE);
    const struct invocation *invocation = &object->invocation;
    if (!invocation->is_set[0] || !invocation->is_set[1])
        return mock_refuse(CL_INVALID_KERNEL_ARGS);
    if (invocation->buffer && !mock_find(MEMORY, invocation->buffer))
        return mock_refuse_handle(MEMORY);
    cl_int code = mock_enqueue(queue, invocation->deadly, waits, wait_list, event);
    if (code == CL_SUCCESS)
        mock_execute(invocation);
    return code;
}

static cl_int check_range(cl_mem buffer, size_t offset, size_t size, cl_bool blocking)
{
    const struct object *object = mock_find(MEMORY, buffer);
    if (!object)
        return mock_refuse_handle(MEMORY);
    if (size == 0 || offset > object->size || size > object->size - offset)
        return mock_refuse(CL_INVALID_VALUE);
    return blocking && dead ? mock_refuse(CL_OUT_OF_RESOURCES) : CL_SUCCESS;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *host, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    cl_int code = host ? check_range(buffer, offset, size, blocking) : mock_refuse(CL_INVALID_VALUE);
    if (code == CL_SUCCESS)
        code = mock_enqueue(queue, false, waits, wait_list, event);
    if (code == CL_SUCCESS && host && !dead)
        memcpy(host, mock_find(MEMORY, buffer)->bytes + offset, size);
    return code;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *host, cl_uint waits, const cl_event *wait_list,
                            cl_event *event)
{
    cl_int code = host ? check_range(buffer, offset, size, blocking) : mock_refuse(CL_INVALID_VALUE);
    if (code == CL_SUCCESS)
        code = mock_enqueue(queue, false, waits, wait_list, event);
    if (code == CL_SUCCESS && host && !dead)
        memcpy(mock_find(MEMORY, buffer)->bytes + offset, host, size);
    return code;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits, const cl_event *wait_list,
                                   cl_event *event)
{
    return mock_enqueue(queue, false, waits, wait_list, event);
}

cl_int clFlush(cl_command_queue queue)
{
    return mock_find(QUEUE, queue) ? CL_SUCCESS : mock_refuse_handle(QUEUE);
}

cl_int clFinish(cl_command_queue queue)
{
    return dead ? mock_refuse(CL_INVALID_COMMAND_QUEUE) : clFlush(queue);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    if (count == 0 || !events)
        return mock_refuse(CL_INVALID_VALUE);
    if (!all_live(count, events))
        return mock_refuse_handle(EVENT);
    for (cl_uint i = 0; i < count; i++)
        if (mock_find(EVENT, events[i])->lost)
            return mock_refuse(MOCK_LOST);
    return CL_SUCCESS;
}
