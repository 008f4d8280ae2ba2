/* Command queues. The engine needs no flush: it starts each command as soon as it may. */
#include "engine.h"

#include <stdlib.h>

#define HOST_PROPERTIES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)

static cl_command_queue create(cl_context context, cl_device_id device,
                               cl_command_queue_properties properties, cl_int *code_out)
{
    enter_driver();
    if (properties & ~HOST_PROPERTIES)
        return refuse(code_out, CL_INVALID_QUEUE_PROPERTIES);
    cl_command_queue inner = pocl.clCreateCommandQueue(context, device, HOST_PROPERTIES, code_out);
    if (!inner)
        return NULL;
    cl_command_queue queue = allocate(sizeof *queue);
    *queue = (struct _cl_command_queue){.dispatch = engine.dispatch, .references = 1, .holds = 1};
    queue->context = context;
    queue->properties = properties;
    queue->inner = inner;
    pthread_mutex_lock(&state_lock);
    queue->next = engine.queues;
    engine.queues = queue;
    pthread_mutex_unlock(&state_lock);
    return queue;
}

static cl_command_queue create_with_properties(cl_context context, cl_device_id device,
                                               const cl_queue_properties *list, cl_int *code_out)
{
    cl_command_queue_properties properties = 0;
    for (; list && list[0]; list += 2) {
        if (list[0] != CL_QUEUE_PROPERTIES)
            return refuse(code_out, CL_INVALID_VALUE);
        properties = list[1];
    }
    return create(context, device, properties, code_out);
}

void queue_drop(cl_command_queue queue)
{
    pthread_mutex_lock(&state_lock);
    bool last = --queue->holds == 0;
    if (last) {
        cl_command_queue *link = &engine.queues;
        while (*link != queue)
            link = &(*link)->next;
        *link = queue->next;
    }
    pthread_mutex_unlock(&state_lock);
    if (last) {
        pocl.clReleaseCommandQueue(queue->inner);
        free(queue);
    }
}

static cl_int retain(cl_command_queue queue)
{
    enter_driver();
    pthread_mutex_lock(&state_lock);
    queue->references++;
    queue->holds++;
    pthread_mutex_unlock(&state_lock);
    return CL_SUCCESS;
}

static cl_int release(cl_command_queue queue)
{
    enter_driver();
    pthread_mutex_lock(&state_lock);
    bool held = queue->references > 0;
    queue->references -= held;
    pthread_mutex_unlock(&state_lock);
    if (!held)
        return CL_INVALID_COMMAND_QUEUE;
    queue_drop(queue);
    return CL_SUCCESS;
}

static cl_int get_info(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                       size_t *size_out)
{
    enter_driver();
    pthread_mutex_lock(&state_lock);
    cl_uint references = queue->references;
    pthread_mutex_unlock(&state_lock);
    switch (name) {
    case CL_QUEUE_PROPERTIES:
        return ANSWER(cl_command_queue_properties, queue->properties);
    case CL_QUEUE_REFERENCE_COUNT:
        return ANSWER(cl_uint, references);
    default:
        return pocl.clGetCommandQueueInfo(queue->inner, name, size, value, size_out);
    }
}

static cl_int flush(cl_command_queue queue)
{
    (void)queue;
    enter_driver();
    return CL_SUCCESS;
}

static cl_int finish(cl_command_queue queue)
{
    enter_driver();
    pthread_mutex_lock(&state_lock);
    cl_ulong last = queue->newest ? queue->newest->sequence : 0;
    while (!engine.dead && queue->oldest && queue->oldest->sequence <= last)
        pthread_cond_wait(&engine.progress, &state_lock);
    bool dead = engine.dead;
    pthread_mutex_unlock(&state_lock);
    return dead ? report_death(CL_INVALID_COMMAND_QUEUE) : CL_SUCCESS;
}

void queue_install(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create;
    table->clCreateCommandQueueWithProperties = create_with_properties;
    table->clRetainCommandQueue = retain;
    table->clReleaseCommandQueue = release;
    table->clGetCommandQueueInfo = get_info;
    table->clFlush = flush;
    table->clFinish = finish;
}
