/* Command queues: those of the host, and those on the device, which take no commands from the host. */
#include "device.h"
#include "engine.h"
#include "loss.h"

#define HOST_PROPERTIES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)
#define DEVICE_PROPERTIES (CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)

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

static cl_command_queue default_queue_of(cl_context context)
{
    pthread_mutex_lock(&state_lock);
    cl_command_queue queue = engine.queues;
    while (queue && !(queue->base.context == context && queue->properties & CL_QUEUE_ON_DEVICE_DEFAULT))
        queue = queue->next;
    pthread_mutex_unlock(&state_lock);
    return queue;
}

/* A context has one default queue: asking for it again gives the same handle, with one more reference. */
static cl_command_queue create_on_device(cl_context context, cl_device_id device,
                                         cl_command_queue_properties properties, cl_int *code_out)
{
    if (!personality.device_queues)
        return refuse_creation(code_out, CL_INVALID_QUEUE_PROPERTIES);
    if (!(properties & CL_QUEUE_ON_DEVICE) || !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return refuse_creation(code_out, CL_INVALID_VALUE);
    cl_command_queue queue = properties & CL_QUEUE_ON_DEVICE_DEFAULT ? default_queue_of(context) : NULL;
    if (queue && object_retain(QUEUE, queue) == CL_SUCCESS) {
        if (code_out)
            *code_out = CL_SUCCESS;
        return queue;
    }
    queue = clCreateCommandQueue(context, device, properties & ~DEVICE_PROPERTIES, code_out);
    if (queue)
        queue->properties = properties;
    return queue;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *list, cl_int *code_out)
{
    cl_command_queue_properties properties = 0;
    for (; list && list[0]; list += 2) {
        if (list[0] == CL_QUEUE_PROPERTIES)
            properties = list[1];
        else if (list[0] != CL_QUEUE_SIZE)
            return refuse_creation(code_out, CL_INVALID_VALUE);
    }
    if (properties & DEVICE_PROPERTIES)
        return create_on_device(context, device, properties, code_out);
    return clCreateCommandQueue(context, device, properties, code_out);
}

cl_int clRetainCommandQueue(cl_command_queue queue)
{
    engine_enter();
    return object_retain(QUEUE, queue);
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    cl_int code = clFlush(queue);
    return code == CL_SUCCESS ? object_release(QUEUE, queue) : code;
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
    case CL_QUEUE_DEVICE_DEFAULT:
        return ANSWER(cl_command_queue, default_queue_of(queue->base.context));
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
    if (personality.has_batches) {
        pthread_mutex_lock(&state_lock);
        engine_flush(queue);
        pthread_mutex_unlock(&state_lock);
    }
    return CL_SUCCESS;
}

/* Returns false if the device died before the commands so far had all finished. */
static bool drain(cl_command_queue queue)
{
    pthread_mutex_lock(&state_lock);
    engine_flush(queue);
    cl_ulong last = queue->newest ? queue->newest->sequence : 0;
    bool unfinished;
    while ((unfinished = queue->oldest && queue->oldest->sequence <= last) &&
           !(engine.dead && loss_ends_waits()))
        engine_await_progress();
    pthread_mutex_unlock(&state_lock);
    return !unfinished;
}

cl_int clFinish(cl_command_queue queue)
{
    engine_enter();
    REQUIRE(QUEUE, queue);
    if (settings.finish_skips_flushed && queue->newest && queue->newest->sequence <= queue->flushed)
        return CL_SUCCESS;
    bool drained = personality.immediate || drain(queue);
    if (engine.dead && personality.loss == LOSS_ERRORS)
        return engine_report_death(CL_INVALID_COMMAND_QUEUE);
    if (drained || personality.loss == LOSS_BATCH_FAILS)
        return CL_SUCCESS;
    loss_notice();
    return engine_report_death(CL_OUT_OF_RESOURCES);
}
