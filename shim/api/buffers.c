/* Creates buffers, sub-buffers, and SVM and USM allocations. */
#include "api/buffers.h"

#include "api/enqueue.h"
#include "api/handlers.h"
#include "api/observers.h"
#include "base/host_memory.h"
#include "model/upload.h"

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
        check_host_use(checker, (struct host_use){request->host, 0, request->size,
                                                  .has_gaps = request->kind == KIND_IMAGE,
                                                  .is_lent = request->flags & CL_MEM_USE_HOST_PTR});
}

void buffers_create(struct call *call, const struct creation *creation, call_checks checks)
{
    bool known = creation->context && creation->context->device_count;
    call->wanted = memory_device_bytes(&creation->request);
    predict_call(call, known ? checks : NULL, creation);
    if (known)
        observers_memory_wanted(creation->context, call->wanted);
    bool created = forward_call(call);
    explain_error(call);
    if (!created)
        return;
    struct memory_request request = creation->request;
    if (known && request.image.sized_by_parent)
        memory_ask_image_size(creation->context, call_result(call), &request);
    struct memory *memory = known ? memory_new(creation->context, call_result(call), &request) : NULL;
    /* Lent memory that kernels may write is often not initialised. */
    if (memory && request.kind == KIND_BUFFER && request.host &&
        request.flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_READ_ONLY))
        upload_note(memory,
                    (struct upload){.size = request.size, .sample = sample_take(request.host, request.size)});
    if (call_publish(call, call_result(call), memory))
        observers_memory_created(memory);
}

struct creation buffers_read_creation(const struct call *call, enum object_kind kind)
{
    cl_mem_flags flags = call_word(call, ROLE_MEM_FLAGS);
    bool described = flags & MEM_DESCRIBED_HOST && call_pointer(call, ROLE_HOST);
    return (struct creation){call->context,
                             {.kind = kind,
                              .size = call_word(call, ROLE_SIZE),
                              .flags = flags,
                              .host = described ? NULL : call_pointer(call, ROLE_HOST),
                              .foreign = described}};
}

void api_create_buffer(struct call *call)
{
    struct creation creation = buffers_read_creation(call, KIND_BUFFER);
    const cl_ulong *properties = call_pointer(call, ROLE_PROPERTIES);
    cl_ulong first = 0;
    /* Properties may import the storage from another interface. */
    creation.request.foreign |= properties && host_memory_read(&first, properties, sizeof first) && first;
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
    buffers_create(call, &creation, buffers_check);
}

struct svm_creation {
    struct creation creation;
    uint64_t alignment;
};

static void check_refused_svm(struct checker *checker, const void *subject)
{
    const struct svm_creation *svm = subject;
    const struct context *context = svm->creation.context;
    cl_bitfield capabilities = 0;
    for (unsigned i = 0; i < context->device_count; i++) {
        cl_bitfield own = 0;
        context->driver->clGetDeviceInfo(context->devices[i].handle, CL_DEVICE_SVM_CAPABILITIES, sizeof own,
                                         &own, NULL);
        capabilities |= own;
    }
    buffers_check(checker, &svm->creation);
    check_svm_request(checker, &svm->creation.request, svm->alignment, capabilities);
}

void api_allocate_svm(struct call *call)
{
    struct svm_creation svm = {buffers_read_creation(call, KIND_ALLOCATION), call_word(call, ROLE_ALIGNMENT)};
    svm.creation.request.is_svm = true;
    buffers_create(call, &svm.creation, buffers_check);
    if (!call->result)
        explain_error_null(call, call->checks ? check_refused_svm : NULL, &svm);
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

/* It waits for the commands that use the memory. */
void api_blocking_free(struct call *call)
{
    api_free(call);
    observers_host_learnt(NULL, NEWS_FINISHED);
}

/* With a callback, the freeing is the program's. Without one, the addresses may be given out again as soon
 * as the driver has the command, so they are forgotten first. They stay valid for the commands ahead. */
void api_enqueue_free(struct call *call)
{
    const struct object *queue = call_object(call, ROLE_QUEUE);
    void *pointer;
    for (cl_uint i = 0; !call_pointer(call, ROLE_NOTIFY) && i < call_word(call, ROLE_COUNT) &&
                        call_read_element(&pointer, call_pointer(call, ROLE_LIST), i, sizeof pointer);
         i++) {
        struct memory *allocation = object_find(pointer, KIND_BIT(KIND_ALLOCATION));
        if (!allocation)
            continue;
        allocation->freed_on_queue = queue ? queue->number : UINT64_MAX;
        release_allocation(call, pointer);
        object_forget_handle(pointer);
    }
    enqueue_simply(call, COMMAND_TRANSFER);
}
