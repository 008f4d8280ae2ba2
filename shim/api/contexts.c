/* Creates contexts, queues and samplers. */
#include "api/handlers.h"
#include "api/observers.h"
#include "blame/crash_handler.h"
#include "blame/device_loss.h"
#include "call/callbacks.h"
#include "history/history.h"
#include "report/log.h"

void api_create_context(struct call *call)
{
    unsigned losses = device_loss_count;
    crash_handler_note_fault_handlers();
    if (!callbacks_forward(call))
        return;
    struct context *context = context_new(call->driver, call_result(call));
    if (!call_publish(call, call_result(call), context))
        return;
    for (unsigned i = 0; i < context->device_count; i++)
        log_device(context->devices[i].device);
    call->context = context;
    device_loss_note_life(call_platform(call), losses);
}

void api_create_queue(struct call *call)
{
    predict_call(call, NULL, NULL);
    if (!forward_call(call))
        return;
    /* There is one default device queue, and asking for it again retains it. */
    struct object *known = object_find_live(call_result(call), KIND_BIT(KIND_QUEUE));
    if (known && known->references > 0 && known->context == call->context) {
        object_retain(known);
        return;
    }
    struct queue *queue =
        call->context ? queue_new(call->context, call_result(call), call_pointer(call, ROLE_DEVICE)) : NULL;
    if (queue)
        history_open_queue(queue);
    call_publish(call, call_result(call), queue);
}

void api_set_queue_property(struct call *call)
{
    struct queue *queue = call_object(call, ROLE_QUEUE);
    predict_call(call, NULL, NULL);
    if (forward_call(call) && queue &&
        call_word(call, ROLE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
        queue->in_order = !call_word(call, ROLE_STATUS);
        /* The call waits for the queue before it changes this. */
        observers_host_learnt(&queue->object, NEWS_FINISHED);
    }
}

void api_create_sampler(struct call *call)
{
    predict_call(call, NULL, NULL);
    if (!forward_call(call))
        return;
    void *handle = call_result(call);
    call_publish(call, handle,
                 call->context
                     ? object_new(KIND_SAMPLER, sizeof(struct object), handle, &call->context->object)
                     : NULL);
}
