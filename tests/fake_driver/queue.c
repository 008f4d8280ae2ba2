/* Command queues. The engine needs no flush: it starts each command as soon as it may. */
#include "device.h"
#include "engine.h"

#define HOST_PROPERTIES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)

static void destroy(void *queue)
{
    pthread_mutex_lock(&state_lock);
    cl_command_queue *link = &engine.queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = (*link)->next;
    pthread_mutex_unlock(&state_lock);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *code_out)
{
    engine_enter();
    REQUIRE_TO_CREATE(CONTEXT, context);
    REQUIRE_TO_CREATE(DEVICE, device);
    if (properties & ~HOST_PROPERTIES)
        return refuse_creation(code_out, CL_INVALID_QUEUE_PROPERTIES);
    void *made = POCL_CREATE(clCreateCommandQueue(inner(context), pocl_device, HOST_PROPERTIES, code_out));
    cl_command_queue queue = object_wrap(QUEUE, sizeof *queue, context, made, code_out);
    if (queue)
        queue->properties = properties;
    if (queue && !personality.immediate) {
        queue->base.destroy = destroy;
        pthread_mutex_lock(&state_lock);
        queue->next = engine.queues;
        engine.queues = queue;
        pthread_mutex_unlock(&state_lock);
    }
    return queue;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *list, cl_int *code_out)
{
    cl_command_queue_properties properties = 0;
    for (; list && list[0]; list += 2) {
        if (list[0] != CL_QUEUE_PROPERTIES)
            return refuse_creation(code_out, CL_INVALID_VALUE);
        properties = list[1];
    }
    return clCreateCommandQueue(context, device, properties, code_out);
}

cl_int clRetainCommandQueue(cl_command_queue queue)
{
    engine_enter();
    return object_retain(QUEUE, queue);
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    engine_enter();
    return object_release(QUEUE, queue);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, REPLY)
{
    engine_enter();
    REQUIRE(QUEUE, queue);
    switch (name) {
    case CL_QUEUE_PROPERTIES:
        return ANSWER(cl_command_queue_properties, queue->properties);
    case CL_QUEUE_REFERENCE_COUNT:
        return ANSWER(cl_uint, queue->base.references);
    case CL_QUEUE_CONTEXT:
        return ANSWER(cl_context, queue->base.context);
    case CL_QUEUE_DEVICE:
        return ANSWER(cl_device_id, the_device);
    default:
        return POCL_ANSWER(clGetCommandQueueInfo(inner(queue), name, size, value, size_out));
    }
}

cl_int clFlush(cl_command_queue queue)
{
    engine_enter();
    REQUIRE(QUEUE, queue);
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue)
{
    engine_enter();
    REQUIRE(QUEUE, queue);
    if (!personality.immediate) {
        pthread_mutex_lock(&state_lock);
        cl_ulong last = queue->newest ? queue->newest->sequence : 0;
        while (!engine.dead && queue->oldest && queue->oldest->sequence <= last)
            pthread_cond_wait(&engine.progress, &state_lock);
        pthread_mutex_unlock(&state_lock);
    }
    return engine.dead ? engine_report_death(CL_INVALID_COMMAND_QUEUE) : CL_SUCCESS;
}
