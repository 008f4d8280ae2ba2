/* Events, and the calls that wait. */
#include "api/enqueue.h"
#include "api/handlers.h"
#include "api/observers.h"
#include "api/serialize.h"
#include "blame/monitor.h"
#include "call/callbacks.h"
#include "common/options.h"

enum { MOST_FOLLOWED = 64 };

void api_flush(struct call *call)
{
    predict_call(call, NULL, NULL);
    history_flush(call_object(call, ROLE_QUEUE));
    forward_call(call);
}

/* The clFinish of rusticl 22 waits only for commands that it flushes itself, and clblame has flushed them. */
static void give_finish_a_command(const struct call *call)
{
    const struct queue *queue = call_object(call, ROLE_QUEUE);
    if (queue && queue->object.references > 0 && queue->device->traits->flushes_each)
        call->driver->clEnqueueMarkerWithWaitList(queue->object.handle, 0, NULL, NULL);
}

void api_finish(struct call *call)
{
    predict_call(call, NULL, NULL);
    give_finish_a_command(call);
    struct flushed flushed = history_flush(call_object(call, ROLE_QUEUE));
    call->blockers = flushed.blockers;
    struct object *queue = call_object(call, ROLE_QUEUE);
    if (queue)
        object_pin(queue);
    observers_before_wait(queue);
    bool finished = forward_call(call);
    explain_error(call);
    observers_host_learnt(queue, finished ? NEWS_FINISHED : NEWS_UNSURE);
    object_unpin(queue);
    if (!finished)
        return;
    history_note_finished(flushed);
    enqueue_note_wait();
}

/* The shadows are pinned, since a callback may release an event during the wait. History learns of those
 * beyond the first few by polling. */
static unsigned pin_events(struct call *call, struct event **events)
{
    const cl_event *list = call_pointer(call, ROLE_WAIT_LIST);
    unsigned count = 0;
    cl_event handle;
    for (cl_uint i = 0;
         list && i < call_word(call, ROLE_WAIT_COUNT) && call_read_element(&handle, list, i, sizeof handle);
         i++) {
        struct event *event = object_find(handle, KIND_BIT(KIND_EVENT));
        if (event && event->object.references <= 0 && !call->released)
            call->released = &event->object;
        if (!event || event->object.retired)
            break;
        call->context = event->object.context;
        call->blockers = blockers_join(call->blockers, event->position.blockers);
        observers_before_wait(&event->object);
        if (count < MOST_FOLLOWED) {
            object_pin(&event->object);
            events[count++] = event;
        }
    }
    return count;
}

/* Those beyond the pinned ones are looked up again, as far as the first that is unknown. */
static void tell_observers(const struct call *call, struct event **pinned, unsigned count, enum news news)
{
    const cl_event *list = call_pointer(call, ROLE_WAIT_LIST);
    for (cl_uint i = 0; list && i < call_word(call, ROLE_WAIT_COUNT); i++) {
        cl_event handle = NULL;
        if (i >= count)
            call_read_element(&handle, list, i, sizeof handle);
        struct object *event =
            i < count ? &pinned[i]->object : object_find_live(handle, KIND_BIT(KIND_EVENT));
        observers_host_learnt(event, news);
        if (!event)
            break;
    }
}

void api_wait(struct call *call)
{
    struct event *events[MOST_FOLLOWED];
    unsigned count = pin_events(call, events);
    predict_call(call, NULL, NULL);
    bool finished = forward_call(call);
    explain_error(call);
    tell_observers(call, events, count, finished ? NEWS_FINISHED : NEWS_UNSURE);
    while (count--) {
        if (finished)
            history_note_event_finished(events[count]);
        object_unpin(&events[count]->object);
    }
    if (finished)
        enqueue_note_wait();
}

/* A program that polls for completion is waiting too. */
void api_event_query(struct call *call)
{
    struct event *event = call_object(call, ROLE_EVENT);
    const void *answer = call_pointer(call, ROLE_VALUE);
    predict_call(call, NULL, NULL);
    if (!forward_call(call) || !answer || call_word(call, ROLE_QUERY) != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return;
    cl_int status;
    memcpy(&status, answer, sizeof status);
    if (status <= CL_RUNNING)
        observers_host_learnt((struct object *)event, observer_news_of(status));
    if (!event)
        return;
    if (status == CL_COMPLETE) {
        history_note_event_finished(event);
        enqueue_note_wait();
    } else if (status < 0 && event->object.parent->kind == KIND_QUEUE &&
               block_state(event->position.blockers) != CANCELLED) {
        explain_error_status(call, status);
    }
}

/* Only a command that has finished has times to give, though a driver may be lax about the earlier ones. */
void api_profiling_query(struct call *call)
{
    predict_call(call, NULL, NULL);
    if (forward_call(call))
        observers_host_learnt(call_object(call, ROLE_EVENT),
                              call_word(call, ROLE_QUERY) >= CL_PROFILING_COMMAND_END ? NEWS_FINISHED
                                                                                      : NEWS_UNSURE);
}

static struct event *create_event(struct call *call)
{
    predict_call(call, NULL, NULL);
    return forward_call(call) && call->context
               ? object_new(KIND_EVENT, sizeof(struct event), call_result(call), &call->context->object)
               : NULL;
}

void api_create_user_event(struct call *call)
{
    struct event *event = create_event(call);
    if (event)
        history_note_unset(event);
    else if (call->result)
        blockers_note_untracked();
    call_publish(call, call_result(call), event);
}

void api_create_foreign_event(struct call *call)
{
    struct event *event = create_event(call);
    call_publish(call, call_result(call), event);
}

/* It is noted first, because a command behind it may run, and crash, before the call returns. */
void api_set_user_event(struct call *call)
{
    struct event *event = call_object(call, ROLE_EVENT);
    cl_int status = (cl_int)call_word(call, ROLE_STATUS);
    predict_call(call, NULL, NULL);
    if (event && status <= CL_COMPLETE) {
        observers_user_event_set(&event->object, status < 0);
        history_note_set(event, status < 0);
    }
    monitor_wake();
    if (forward_call(call) && options.sync)
        serialize_after(0);
}

void api_set_event_callback(struct call *call)
{
    predict_call(call, NULL, NULL);
    callbacks_forward(call);
}
