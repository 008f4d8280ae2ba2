#include "command.h"

_Static_assert(sizeof(struct _cl_event) <= OBJECT_SLOT, "the largest object must fit a slot");

pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;

cl_event command_create(void *parent, cl_command_type type, cl_int status)
{
    cl_event event = object_create(EVENT, personality.immediate ? 0 : sizeof *event, parent);
    event->queue = type == CL_COMMAND_USER ? NULL : parent;
    event->type = type;
    event->work = (struct work){0};

    atomic_store_explicit(&event->status, status, memory_order_relaxed);
    return event;
}

void command_hold(cl_event command, void *object)
{
    if (personality.immediate)
        return;
    command->held = realloc(command->held, (command->held_count + 1) * sizeof *command->held);
    if (!command->held)
        abort();
    command->held[command->held_count++] = object;
    object_hold(object);
}

void command_drop_held(cl_event command)
{
    if (personality.immediate)
        return;
    for (cl_uint i = 0; i < command->held_count; i++)
        object_drop(command->held[i]);
    free(command->held);
}

void command_do_work(cl_event command)
{
    const struct work *work = &command->work;
    cl_uint *numbers = work->to;
    if (!work->to)
        return;
    if (work->from)
        memmove(work->to, work->from, work->size);
    else if (work->pattern_size)
        for (size_t i = 0; i < work->size; i++)
            ((unsigned char *)work->to)[i] = work->pattern[i % work->pattern_size];
    else
        for (size_t i = 0; i < work->size / sizeof *numbers; i++)
            numbers[i] *= 2;
}

bool command_is_launch(cl_event command)
{
    return command->type == CL_COMMAND_NDRANGE_KERNEL || command->type == CL_COMMAND_TASK;
}

bool command_only_orders(cl_event command)
{
    return command->type == CL_COMMAND_MARKER || command->type == CL_COMMAND_BARRIER;
}

bool command_queue_in_order(cl_command_queue queue)
{
    return personality.out_of_order == ORDER_IGNORED ||
           !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}
