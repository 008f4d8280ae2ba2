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
    if (work->to && work->from)
        memmove(work->to, work->from, work->size);
    for (size_t i = 0; numbers && !work->from && i < work->size / sizeof *numbers; i++)
        numbers[i] *= 2;
}
