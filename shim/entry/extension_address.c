/* Extension functions, whose addresses lead straight into the driver: those of functions.def are wrapped,
 * and others followed as far as can be without knowing their parameters. */
#include "api/enqueue.h"
#include "api/handlers.h"
#include "common/options.h"
#include "entry/exports.h"
#include "entry/unknown_enqueue.h"
#include "report/log.h"

static void *wrap_unknown(const char *name, void *real)
{
    if (strncmp(name, "clGet", 5) == 0 || strncmp(name, "clIcd", 5) == 0)
        return real;
    object_unseen_calls = true;
    return strncmp(name, "clEnqueue", 9) == 0 ? unknown_enqueue_wrap(name, real) : real;
}

void api_extension_address(struct call *call)
{
    if (!call_forward(call) || module_is_own(module_at(call_result(call))))
        return;
    const char *name = call_pointer(call, ROLE_NAME);
    enum function_id id = function_named(name);
    call->result = (uintptr_t)(id == FUNCTION_COUNT ? wrap_unknown(name, call_result(call))
                                                    : exports_route(id, call_result(call), call->driver));
}

/* A command buffer is the child of its queue, which is where it runs unless it is given another. */
void api_create_command_buffer(struct call *call)
{
    if (!call_forward(call))
        return;
    const cl_command_queue *queues = call_pointer(call, ROLE_LIST);
    struct object *queue =
        call_word(call, ROLE_COUNT) == 1 ? object_find_live(queues[0], KIND_BIT(KIND_QUEUE)) : NULL;
    call_publish(call, call_result(call),
                 queue ? object_new(KIND_COMMAND_BUFFER, sizeof(struct object), call_result(call), queue)
                       : NULL);
}

void api_run_command_buffer(struct call *call)
{
    const struct object *recording = call_object(call, ROLE_COMMAND_BUFFER);
    struct queue *queue = recording ? (struct queue *)recording->parent : NULL;
    cl_command_queue given = NULL;
    if (call_word(call, ROLE_COUNT) == 1)
        call_read_element(&given, call_pointer(call, ROLE_LIST), 0, sizeof given);
    if (call_word(call, ROLE_COUNT))
        queue = object_find_live(given, KIND_BIT(KIND_QUEUE));
    if (options.bounds)
        log_notice("kernels in command buffers run unchecked; launch them with clEnqueueNDRangeKernel");
    struct enqueue enqueue;
    enqueue_prepare(call, &enqueue, queue, COMMAND_OPAQUE);
    call_predict(call, NULL, NULL);
    enqueue_run(call, &enqueue);
}
