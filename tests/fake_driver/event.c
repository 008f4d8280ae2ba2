#include "event.h"

#include "callbacks.h"
#include "loss.h"

/* Intel's status for a command that a hang has ended. No header names it. */
enum { ENDED_BY_HANG = -777 };

static bool is_behind_another_queue(cl_event event)
{
    for (cl_command_queue queue = engine.queues; queue; queue = queue->next)
        if (queue != event->queue && queue->base.context == event->base.context && queue->oldest &&
            queue->oldest->sequence < event->sequence)
            return true;
    return false;
}

static bool is_cut_short(cl_event event)
{
    return engine.dead && (event->queue ? loss_ends_waits() : personality.loss == LOSS_ERRORS);
}

/* Whether the wait for an event that had finished fails all the same, once the device is dead. */
static bool fails_though_finished(cl_event event)
{
    if (personality.loss == LOSS_ERRORS)
        return is_behind_another_queue(event);
    return personality_hangs(&personality) && settings.finished_waits_fail && event->queue &&
           event->status == CL_COMPLETE;
}

cl_int event_wait(cl_event event)
{
    if (personality.immediate)
        return event->status == CL_COMPLETE ? CL_SUCCESS : DEAD_DEVICE;
    pthread_mutex_lock(&state_lock);
    engine_flush_for(event);
    while (event->status > CL_COMPLETE && !is_cut_short(event))
        engine_await_progress();
    cl_int code = event->status < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
    if (engine.dead && (event->status > CL_COMPLETE || fails_though_finished(event)))
        code = DEAD_DEVICE;
    pthread_mutex_unlock(&state_lock);
    if (code == DEAD_DEVICE)
        loss_notice();
    return code;
}

/* Intel gives up on the event whose wait failed and on all that follow it in the list, finished or not. */
static cl_int give_up_on(cl_uint count, const cl_event *events)
{
    pthread_mutex_lock(&state_lock);
    for (cl_uint i = 0; i < count; i++)
        callbacks_set_status(events[i], ENDED_BY_HANG);
    pthread_mutex_unlock(&state_lock);
    return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

static void flush_for(cl_uint count, const cl_event *events)
{
    pthread_mutex_lock(&state_lock);
    for (cl_uint i = 0; i < count; i++)
        engine_flush_for(events[i]);
    pthread_mutex_unlock(&state_lock);
}

/* AMD's driver flushes for an event as soon as the program shows an interest in it. */
static void note_interest(cl_event event)
{
    if (personality.has_batches && !personality.needs_flush)
        flush_for(1, &event);
}

static bool refuses_queries(void)
{
    return engine.dead && personality.loss == LOSS_ERRORS;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    engine_enter();
    if (count == 0 || !events)
        return refuse(CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++)
        REQUIRE(EVENT, events[i]);
    if (personality.needs_flush)
        flush_for(count, events);
    cl_int result = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        cl_int code = event_wait(events[i]);
        if (code == DEAD_DEVICE)
            return engine_report_death(personality_hangs(&personality) ? give_up_on(count - i, events + i)
                                                                       : code);
        if (code != CL_SUCCESS)
            result = code;
    }
    return result;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, REPLY)
{
    engine_enter();
    REQUIRE(EVENT, event);
    switch (name) {
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        if (refuses_queries())
            return refuse(DEAD_DEVICE);
        note_interest(event);
        return ANSWER(cl_int, settings.stalled ? CL_SUBMITTED : event->status);
    case CL_EVENT_COMMAND_QUEUE:
        return ANSWER(cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return ANSWER(cl_context, event->base.context);
    case CL_EVENT_COMMAND_TYPE:
        return ANSWER(cl_command_type, event->type);
    case CL_EVENT_REFERENCE_COUNT:
        return ANSWER(cl_uint, event->base.references);
    default:
        return refuse(CL_INVALID_VALUE);
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, REPLY)
{
    engine_enter();
    REQUIRE(EVENT, event);
    if (refuses_queries())
        return DEAD_DEVICE;
    if (!event->queue || !(event->queue->properties & CL_QUEUE_PROFILING_ENABLE) ||
        event->status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    cl_uint index = name - CL_PROFILING_COMMAND_QUEUED;
    return index < PROFILING_TIMES ? ANSWER(cl_ulong, event->times[index]) : CL_INVALID_VALUE;
}

cl_int clRetainEvent(cl_event event)
{
    engine_enter();
    return object_retain(EVENT, event);
}

cl_int clReleaseEvent(cl_event event)
{
    engine_enter();
    return object_release(EVENT, event);
}

cl_int clSetEventCallback(cl_event event, cl_int trigger, void (*function)(cl_event, cl_int, void *),
                          void *data)
{
    engine_enter();
    REQUIRE(EVENT, event);
    if (!function || trigger < CL_COMPLETE || trigger > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    if (personality.immediate) {
        function(event, trigger, data);
        return CL_SUCCESS;
    }
    pthread_mutex_lock(&state_lock);
    callbacks_add(event, trigger, function, data);
    callbacks_collect(event, refuses_queries());
    pthread_mutex_unlock(&state_lock);
    note_interest(event);
    return CL_SUCCESS;
}

/* Under an immediate personality nothing can wait, so a user event is complete from the start. */
cl_event clCreateUserEvent(cl_context context, cl_int *code_out)
{
    engine_enter();
    REQUIRE_TO_CREATE(CONTEXT, context);
    if (code_out)
        *code_out = CL_SUCCESS;
    return command_create(context, CL_COMMAND_USER, personality.immediate ? CL_COMPLETE : CL_SUBMITTED);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    engine_enter();
    if (!object_is(EVENT, event) || event->queue)
        return CL_INVALID_EVENT;
    if (status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    if (personality.immediate)
        return CL_SUCCESS;
    pthread_mutex_lock(&state_lock);
    bool unset = event->status > CL_COMPLETE;
    if (unset)
        engine_set_status(event, status);
    pthread_mutex_unlock(&state_lock);
    return unset ? CL_SUCCESS : CL_INVALID_OPERATION;
}
