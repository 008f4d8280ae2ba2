/* Retains and releases every kind of object. */
#include "api/handlers.h"
#include "api/observers.h"
#include "call/callbacks.h"
#include "history/history.h"
#include "history/poll.h"

void api_retain(struct call *call)
{
    struct object *object = call_first_object(call);
    predict_call(call, NULL, NULL);
    if (!forward_call(call) || !object || object->retired)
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
    predict_call(call, NULL, NULL);
    if (!object || call->released) {
        forward_call(call);
        return;
    }
    object_pin(object);
    if (object->references == 1 && destruction_shows(object))
        poll_context(object->context);
    bool last = object_release(object, &call->here);
    if (last)
        note_last_release(object);
    forward_call(call);
    if (last)
        observers_object_gone(object);
    explain_error(call);
    object_unpin(object);
}

void api_set_destructor(struct call *call)
{
    struct memory *memory = call_object(call, ROLE_MEMORY);
    predict_call(call, NULL, NULL);
    if (callbacks_forward(call) && memory)
        memory->root->has_destructor = true;
}

/* The driver may keep its default device queue after the program's last release, and hand it out again. */
static void note_default_queue(const void *answer)
{
    cl_command_queue handle;
    memcpy(&handle, answer, sizeof handle);
    const struct object *queue = object_find(handle, KIND_BIT(KIND_QUEUE));
    if (queue && queue->retired)
        object_forget_handle(handle);
}

/* A reference count must not show clblame's private events and buffers. */
void api_counted_query(struct call *call)
{
    uint64_t query = call_word(call, ROLE_QUERY);
    bool of_context = call_has(call, ROLE_CONTEXT);
    bool counts =
        call->context && query == (of_context ? CL_CONTEXT_REFERENCE_COUNT : CL_QUEUE_REFERENCE_COUNT);
    predict_call(call, NULL, NULL);
    if (counts)
        poll_context(call->context);
    cl_uint count, *answer = call_pointer(call, ROLE_VALUE);
    if (!forward_call(call) || !answer)
        return;
    if (!of_context && query == CL_QUEUE_DEVICE_DEFAULT)
        note_default_queue(answer);
    if (!counts || !of_context)
        return;
    memcpy(&count, answer, sizeof count);
    count -= call->context->hidden_references;
    memcpy(answer, &count, sizeof count);
}
