/* Command buffers, whose recorded commands clblame does not see. */
#include "api/enqueue.h"
#include "api/handlers.h"

/* A command buffer is the child of its queue, which is where it runs unless it is given another. */
void api_create_command_buffer(struct call *call)
{
    if (!forward_call(call))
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
    struct enqueue_pass pass;
    enqueue_describe(&pass, call, queue, COMMAND_OPAQUE);
    enqueue_run(&pass, call, NULL, NULL);
}
