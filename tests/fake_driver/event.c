/* Events, and the evidence that they give, true and false, once the device is dead. */
#include "engine.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool hung;

void enter_driver(void)
{
    while (hung)
        pause();
}

cl_int report_death(cl_int code)
{
    if (gettid() == getpid())
        hung = settings.hang_when_dead;
    return code;
}

cl_event event_create(cl_context context, cl_command_queue queue, cl_command_type type)
{
    cl_event event = allocate(sizeof *event);
    *event = (struct _cl_event){.dispatch = engine.dispatch, .holds = 1, .context = context, .queue = queue};
    event->type = type;
    event->status = queue ? CL_QUEUED : CL_SUBMITTED;
    if (!queue) {
        pocl.clRetainContext(context);
        return event;
    }
    pthread_mutex_lock(&state_lock);
    queue->holds++;
    pthread_mutex_unlock(&state_lock);
    return event;
}

void event_drop(cl_event event)
{
    pthread_mutex_lock(&state_lock);
    bool last = --event->holds == 0;
    pthread_mutex_unlock(&state_lock);
    if (!last)
        return;
    if (event->queue)
        queue_drop(event->queue);
    else
        pocl.clReleaseContext(event->context);
    free(event->waits);
    free(event);
}

static bool is_behind_another_queue(cl_event event)
{
    for (cl_command_queue queue = engine.queues; queue; queue = queue->next)
        if (queue != event->queue && queue->context == event->context && queue->oldest &&
            queue->oldest->sequence < event->sequence)
            return true;
    return false;
}

cl_int event_wait(cl_event event)
{
    pthread_mutex_lock(&state_lock);
    while (event->status > CL_COMPLETE && !engine.dead)
        pthread_cond_wait(&engine.progress, &state_lock);
    cl_int code = event->status < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
    if (engine.dead && (event->status > CL_COMPLETE || is_behind_another_queue(event)))
        code = DEAD_DEVICE;
    pthread_mutex_unlock(&state_lock);
    return code;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    enter_driver();
    cl_int result = count && events ? CL_SUCCESS : CL_INVALID_VALUE;
    for (cl_uint i = 0; events && i < count; i++) {
        cl_int code = events[i] ? event_wait(events[i]) : CL_INVALID_EVENT;
        if (code == DEAD_DEVICE)
            return report_death(code);
        if (code != CL_SUCCESS)
            result = code;
    }
    return result;
}

static struct _cl_event snapshot(cl_event event)
{
    pthread_mutex_lock(&state_lock);
    struct _cl_event copy = {.status = event->status, .references = event->references};
    pthread_mutex_unlock(&state_lock);
    return copy;
}

static cl_int get_info(cl_event event, cl_event_info name, size_t size, void *value, size_t *size_out)
{
    enter_driver();
    switch (name) {
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return engine_is_dead() ? DEAD_DEVICE : ANSWER(cl_int, snapshot(event).status);
    case CL_EVENT_COMMAND_QUEUE:
        return ANSWER(cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return ANSWER(cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE:
        return ANSWER(cl_command_type, event->type);
    case CL_EVENT_REFERENCE_COUNT:
        return ANSWER(cl_uint, snapshot(event).references);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value,
                                 size_t *size_out)
{
    enter_driver();
    if (engine_is_dead())
        return DEAD_DEVICE;
    if (!event->queue || !(event->queue->properties & CL_QUEUE_PROFILING_ENABLE) ||
        snapshot(event).status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    cl_uint index = name - CL_PROFILING_COMMAND_QUEUED;
    return index < PROFILING_TIMES ? ANSWER(cl_ulong, event->times[index]) : CL_INVALID_VALUE;
}

static cl_int retain(cl_event event)
{
    enter_driver();
    pthread_mutex_lock(&state_lock);
    event->references++;
    event->holds++;
    pthread_mutex_unlock(&state_lock);
    return CL_SUCCESS;
}

static cl_int release(cl_event event)
{
    enter_driver();
    pthread_mutex_lock(&state_lock);
    bool held = event->references > 0;
    event->references -= held;
    pthread_mutex_unlock(&state_lock);
    if (!held)
        return CL_INVALID_EVENT;
    event_drop(event);
    return CL_SUCCESS;
}

static cl_int set_callback(cl_event event, cl_int trigger, void (*function)(cl_event, cl_int, void *),
                           void *data)
{
    enter_driver();
    if (!function || trigger < CL_COMPLETE || trigger > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    struct callback *callback = allocate(sizeof *callback);
    pthread_mutex_lock(&state_lock);
    *callback = (struct callback){event, trigger, function, data, event->callbacks};
    event->callbacks = callback;
    event->holds++;
    callbacks_collect(event);
    pthread_mutex_unlock(&state_lock);
    return CL_SUCCESS;
}

static cl_event create_user_event(cl_context context, cl_int *code_out)
{
    enter_driver();
    cl_event event = event_create(context, NULL, CL_COMMAND_USER);
    event->references = 1;
    if (code_out)
        *code_out = CL_SUCCESS;
    return event;
}

static cl_int set_user_event_status(cl_event event, cl_int status)
{
    enter_driver();
    if (event->queue)
        return CL_INVALID_EVENT;
    if (status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    pthread_mutex_lock(&state_lock);
    bool unset = event->status > CL_COMPLETE;
    if (unset)
        engine_set_status(event, status);
    pthread_mutex_unlock(&state_lock);
    return unset ? CL_SUCCESS : CL_INVALID_OPERATION;
}

void event_install(cl_icd_dispatch *table)
{
    table->clWaitForEvents = wait_for_events;
    table->clGetEventInfo = get_info;
    table->clGetEventProfilingInfo = get_profiling_info;
    table->clRetainEvent = retain;
    table->clReleaseEvent = release;
    table->clSetEventCallback = set_callback;
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event_status;
}
