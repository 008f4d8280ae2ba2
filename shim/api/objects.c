/* Contexts, queues and samplers, and the reference counts of every kind of object. */
#include "api/enqueue.h"
#include "api/handlers.h"
#include "blame/device_loss.h"
#include "call/callbacks.h"
#include "entry/lifecycle.h"
#include "history/history.h"
#include "history/poll.h"
#include "report/log.h"

void api_create_context(struct call *call)
{
    unsigned losses = device_loss_count;
    if (!callbacks_forward(call))
        return;
    lifecycle_had_context = true;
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
    call_predict(call, NULL, NULL);
    if (!call_forward(call))
        return;
    struct queue *queue =
        call->context ? queue_new(call->context, call_result(call), call_pointer(call, ROLE_DEVICE)) : NULL;
    if (queue)
        history_open_queue(queue);
    call_publish(call, call_result(call), queue);
}

void api_set_queue_property(struct call *call)
{
    struct queue *queue = call_object(call, ROLE_QUEUE);
    call_predict(call, NULL, NULL);
    if (call_forward(call) && queue &&
        call_word(call, ROLE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        queue->in_order = !call_word(call, ROLE_STATUS);
}

void api_create_sampler(struct call *call)
{
    call_predict(call, NULL, NULL);
    if (!call_forward(call))
        return;
    void *handle = call_result(call);
    call_publish(call, handle,
                 call->context
                     ? object_new(KIND_SAMPLER, sizeof(struct object), handle, &call->context->object)
                     : NULL);
}

void api_retain(struct call *call)
{
    struct object *object = call_first_object(call);
    call_predict(call, NULL, NULL);
    if (!call_forward(call) || !object || object->retired)
        return;
    bool revived = object->references <= 0;
    object_retain(object);
    if (revived && object->kind == KIND_QUEUE && !object->attachment)
        history_open_queue((struct queue *)object);
}

/* Private events of finished commands would put off the destruction that a release may bring. */
static bool destruction_shows(const struct object *object)
{
    return object->kind == KIND_CONTEXT || object->kind == KIND_QUEUE ||
           (KIND_BIT(object->kind) & KINDS_MEMORY && ((const struct memory *)object)->root->has_destructor) ||
           object->context->lingering;
}

static void note_last_release(struct object *object)
{
    if (object->kind == KIND_EVENT)
        history_adopt_event((struct event *)object);
    if (object->kind == KIND_QUEUE)
        history_close_queue((struct queue *)object);
    if (object->kind == KIND_CONTEXT)
        check_lingering((struct context *)object, context_note_released((struct context *)object));
}

/* The shadow goes first: once the driver has the release, it may give the handle to another thread. */
void api_release(struct call *call)
{
    struct object *object = call_first_object(call);
    call_predict(call, NULL, NULL);
    if (!object || call->released) {
        call_forward(call);
        return;
    }
    object_pin(object);
    if (object->references == 1 && destruction_shows(object))
        poll_context(object->context);
    if (object_release(object, &call->here))
        note_last_release(object);
    call_forward(call);
    if (object->kind == KIND_QUEUE)
        enqueue_collect_results();
    call_explain(call);
    object_unpin(object);
}

void api_set_destructor(struct call *call)
{
    struct memory *memory = call_object(call, ROLE_MEMORY);
    call_predict(call, NULL, NULL);
    if (callbacks_forward(call) && memory)
        memory->root->has_destructor = true;
}

/* A reference count must not show clblame's private events and buffers. */
void api_counted_query(struct call *call)
{
    uint64_t query = call_word(call, ROLE_QUERY);
    bool of_context = call->id == FN_clGetContextInfo;
    bool counts =
        call->context && query == (of_context ? CL_CONTEXT_REFERENCE_COUNT : CL_QUEUE_REFERENCE_COUNT);
    call_predict(call, NULL, NULL);
    if (counts)
        poll_context(call->context);
    cl_uint count, *answer = call_pointer(call, ROLE_VALUE);
    if (!call_forward(call) || !counts || !of_context || !answer)
        return;
    memcpy(&count, answer, sizeof count);
    count -= call->context->hidden_references;
    memcpy(answer, &count, sizeof count);
}
