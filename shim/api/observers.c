#include "api/observers.h"

#include "base/driver_stacks.h"
#include "call/callbacks.h"

enum { MOST_OBSERVERS = 8 };

static const struct observer *in_use[MOST_OBSERVERS + 1];
bool observers_may_replace;

#define CALL_EACH(hook, arguments)                                \
    for (const struct observer *const *one = in_use; *one; one++) \
        if ((*one)->hook)                                         \
    (*one)->hook arguments

void observers_start(const struct observer *const *all)
{
    callbacks_tell = observers_host_learnt;
    for (int count = 0; *all && count < MOST_OBSERVERS; all++) {
        if (!(*all)->is_wanted())
            continue;
        in_use[count++] = *all;
        program_keeps_source |= (*all)->needs_source;
        kernel_keeps_values |= (*all)->needs_values;
        driver_stacks_may_grow |= (*all)->needs_stack;
        observers_may_replace |= (*all)->replace_enqueue != NULL;
    }
}

void observers_program_compiled(struct program *program)
{
    CALL_EACH(program_compiled, (program));
}

void observers_program_built(struct program *program)
{
    CALL_EACH(program_built, (program));
}

void observers_program_binary(struct program *program, const struct program_binary *binary)
{
    CALL_EACH(program_binary, (program, binary));
}

void observers_memory_wanted(const struct context *context, uint64_t bytes)
{
    CALL_EACH(memory_wanted, (context, bytes));
}

void observers_outline_kernel(struct kernel *kernel, unsigned device_index, bool in_detail)
{
    if (!kernel->object.retired && device_index < kernel->program->recipe_count)
        CALL_EACH(outline_kernel, (kernel, device_index, in_detail));
}

void observers_memory_created(struct memory *memory)
{
    CALL_EACH(memory_created, (memory));
}

void observers_before_enqueue(const struct enqueue *enqueue)
{
    CALL_EACH(before_enqueue, (enqueue));
}

bool observers_replace_enqueue(const struct enqueue *enqueue, cl_event *event)
{
    for (const struct observer *const *one = in_use; *one; one++)
        if ((*one)->replace_enqueue && (*one)->replace_enqueue(enqueue, event))
            return true;
    return false;
}

void observers_after_enqueue(const struct enqueue *enqueue, bool accepted)
{
    CALL_EACH(after_enqueue, (enqueue, accepted));
}

void observers_before_wait(struct object *object)
{
    CALL_EACH(before_wait, (object));
}

void observers_host_learnt(struct object *object, enum news news)
{
    CALL_EACH(host_learnt, (object, news));
}

void observers_user_event_set(struct object *event, bool failed)
{
    CALL_EACH(user_event_set, (event, failed));
}

void observers_host_synchronised(void)
{
    CALL_EACH(host_synchronised, ());
}

void observers_object_gone(const struct object *object)
{
    CALL_EACH(object_gone, (object));
}

void observers_crashing(void)
{
    CALL_EACH(crashing, ());
}

void observers_exiting(struct totals *totals, bool watched)
{
    CALL_EACH(exiting, (totals, watched));
}
