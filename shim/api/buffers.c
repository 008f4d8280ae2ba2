/* Creates buffers, sub-buffers, and SVM and USM allocations. */
#include "api/buffers.h"

#include "api/enqueue.h"
#include "api/handlers.h"
#include "base/host_memory.h"

enum { MEM_LOCATION_HOST_NV = 1 };

void buffers_check(struct checker *checker, const void *subject)
{
    const struct creation *creation = subject;
    const struct memory_request *request = &creation->request;
    const struct context *context = creation->context;
    const struct limits *roomiest = &context->devices[0].device->limits;
    for (unsigned i = 1; i < context->device_count; i++)
        if (context->devices[i].device->limits.allocation > roomiest->allocation)
            roomiest = &context->devices[i].device->limits;
    EACH_LIMITS (checker, roomiest) {
        check_buffer_size(checker, request);
        if (context->usage)
            check_overcommit(checker, context->usage, request);
    }
    bool fits = !roomiest->allocation || request->size <= roomiest->allocation;
    if (request->host && request->flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR) && fits)
        check_host_range(checker, request->host, request->size, false, request->kind == KIND_IMAGE);
}

void buffers_create(struct call *call, const struct creation *creation, call_checks checks)
{
    bool known = creation->context && creation->context->device_count;
    call->wanted = memory_device_bytes(&creation->request);
    predict_call(call, known ? checks : NULL, creation);
    if (forward_call(call))
        call_publish(call, call_result(call),
                     known ? memory_new(creation->context, call_result(call), &creation->request) : NULL);
    explain_error(call);
}

struct creation buffers_read_creation(const struct call *call, enum object_kind kind)
{
    return (struct creation){call->context,
                             {.kind = kind,
                              .size = call_word(call, ROLE_SIZE),
                              .flags = call_word(call, ROLE_MEM_FLAGS),
                              .host = call_pointer(call, ROLE_HOST)}};
}

void api_create_buffer(struct call *call)
{
    struct creation creation = buffers_read_creation(call, KIND_BUFFER);
    const cl_ulong *properties = call_pointer(call, ROLE_PROPERTIES);
    cl_ulong first = 0;
    /* Properties may import the storage from another interface. */
    creation.request.foreign = properties && host_memory_read(&first, properties, sizeof first) && first;
    creation.request.host_backed = call_word(call, ROLE_NV_FLAGS) & MEM_LOCATION_HOST_NV;
    buffers_create(call, &creation, buffers_check);
}

void api_create_sub_buffer(struct call *call)
{
    struct creation creation = buffers_read_creation(call, KIND_BUFFER);
    cl_buffer_region region = {0};
    creation.request.parent = call_object(call, ROLE_MEMORY);
    if (call_word(call, ROLE_BITS) != CL_BUFFER_CREATE_TYPE_REGION ||
        !host_memory_read(&region, call_pointer(call, ROLE_VALUE), sizeof region))
        creation.context = NULL;
    creation.request.offset = region.origin;
    creation.request.size = region.size;
    buffers_create(call, &creation, buffers_check);
}

void api_allocate(struct call *call)
{
    struct creation creation = buffers_read_creation(call, KIND_ALLOCATION);
    creation.request.host_backed = call->flags & HOST_BACKED;
    creation.request.is_svm = call->flags & MAKES_SVM;
    buffers_create(call, &creation, buffers_check);
}

static void release_allocation(struct call *call, const void *pointer)
{
    struct object *allocation = object_find_live(pointer, KIND_BIT(KIND_ALLOCATION));
    if (allocation)
        object_release(allocation, &call->here);
}

void api_free(struct call *call)
{
    struct object *allocation = object_find(call_pointer(call, ROLE_HOST), KIND_BIT(KIND_ALLOCATION));
    if (allocation && allocation->retired)
        call->released = allocation;
    predict_call(call, NULL, NULL);
    release_allocation(call, call_pointer(call, ROLE_HOST));
    forward_call(call);
}

/* With a callback, the freeing is the program's. Without one, the addresses may be given out again as soon
 * as the driver has the command, so they are forgotten first. They stay valid for the commands ahead. */
void api_enqueue_free(struct call *call)
{
    void *pointer;
    for (cl_uint i = 0; !call_pointer(call, ROLE_NOTIFY) && i < call_word(call, ROLE_COUNT) &&
                        call_read_element(&pointer, call_pointer(call, ROLE_LIST), i, sizeof pointer);
         i++) {
        release_allocation(call, pointer);
        if (object_find(pointer, KIND_BIT(KIND_ALLOCATION)))
            object_forget_handle(pointer);
    }
    enqueue_simply(call, COMMAND_TRANSFER);
}
