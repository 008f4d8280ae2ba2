#include "call/call.h"

#include "base/host_memory.h"

#include <errno.h>

enum { SMALLEST_PAGE = 4096 };

static const unsigned kinds_by_role[ROLE_TOTAL] = {
    [ROLE_CONTEXT] = KIND_BIT(KIND_CONTEXT),
    [ROLE_QUEUE] = KIND_BIT(KIND_QUEUE),
    [ROLE_MEMORY] = KINDS_MEMORY,
    [ROLE_SOURCE] = KINDS_MEMORY,
    [ROLE_TARGET] = KINDS_MEMORY,
    [ROLE_SAMPLER] = KIND_BIT(KIND_SAMPLER),
    [ROLE_PROGRAM] = KIND_BIT(KIND_PROGRAM),
    [ROLE_KERNEL] = KIND_BIT(KIND_KERNEL),
    [ROLE_EVENT] = KIND_BIT(KIND_EVENT),
    [ROLE_COMMAND_BUFFER] = KIND_BIT(KIND_COMMAND_BUFFER),
};

static struct layout {
    unsigned char places[ROLE_TOTAL];
    unsigned char object_roles[OBJECT_ROLES + 1]; /* ends with ROLE_NONE */
} layouts[FUNCTION_COUNT];

void call_setup(void)
{
    for (enum function_id id = 0; id < FUNCTION_COUNT; id++) {
        const struct parameter *parameters = function_table[id].parameters;
        unsigned char *object_role = layouts[id].object_roles;
        memset(layouts[id].places, MOST_PARAMETERS, ROLE_TOTAL);
        for (unsigned char i = 0; parameters[i].role; i++) {
            layouts[id].places[parameters[i].role] = i;
            if (kinds_by_role[parameters[i].role])
                *object_role++ = parameters[i].role;
        }
    }
}

void call_prepare(struct call *call)
{
    call->here.stack = NULL;
    call->words[MOST_PARAMETERS] = 0;
    memset(&call->places, 0, sizeof *call - offsetof(struct call, places));
    call->places = layouts[call->id].places;
    call->name = function_table[call->id].name;
    call->flags = function_table[call->id].flags;
    call->error_number = errno;
}

struct object *call_first_object(const struct call *call)
{
    enum role role = layouts[call->id].object_roles[0];
    return role ? object_find(call_pointer(call, role), kinds_by_role[role]) : NULL;
}

bool call_read_element(void *into, const void *array, size_t index, size_t size)
{
    const void *element = (const void *)((uintptr_t)array + index * size);
    bool starts_page = index && (uintptr_t)element % SMALLEST_PAGE < size;
    return starts_page ? host_memory_read(into, element, size) : host_memory_peek(into, element, size);
}

void call_find_objects(struct call *call)
{
    for (const unsigned char *role = layouts[call->id].object_roles; *role; role++) {
        struct object *object = object_find(call_pointer(call, *role), kinds_by_role[*role]);
        if (!object && !call_pointer(call, *role))
            call->null_kinds |= kinds_by_role[*role];
        if (object && object->references <= 0 && !call->released)
            call->released = object;
        if (!object || object->retired)
            continue;
        call->objects[*role - ROLE_CONTEXT] = object;
        call->context = call->context ? call->context : object->context;
    }
}

bool call_publish(struct call *call, void *handle, void *shadow)
{
    if (!shadow) {
        object_forget_handle(handle);
        if (handle)
            object_unseen_calls = true;
        return false;
    }
    if (!object_publish(shadow, call->name, stack_for_report(&call->here)))
        return false;
    check_leak(shadow);
    return true;
}

cl_platform_id call_platform(const struct call *call)
{
    const struct context *context = call->context;
    return context && context->device_count ? context->devices[0].device->platform : NULL;
}
