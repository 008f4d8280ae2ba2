#include "model/context.h"

#include "common/hash_map.h"
#include "common/heap.h"

atomic_bool context_any_created;
static atomic_uint lingering;

/* A buffer of a context with several devices may live on any of them, so they share one total. */
static struct memory_usage *usage_for(const struct context *context)
{
    static struct hash_map shared;
    uint64_t key = 0, capacity = 0;
    unsigned distinct = 0;
    for (unsigned i = 0; i < context->device_count; i++) {
        const struct device *device = context->devices[i].device;
        unsigned first = 0;
        while (context->devices[first].device != device)
            first++;
        if (first == i) {
            key += hash_mix(0, (uintptr_t)device);
            capacity += device->usage.capacity;
            distinct++;
        }
    }
    if (distinct == 1)
        return &context->devices[0].device->usage;
    struct memory_usage *kept = hash_map_get(&shared, key | 1),
                        *usage = kept ? NULL : heap_alloc(sizeof *usage);
    if (!usage)
        return kept;
    *usage = (struct memory_usage){.device = "the context's devices together", .capacity = capacity};
    return hash_map_add(&shared, key | 1, usage);
}

static void clean_context(struct object *object, bool last)
{
    (void)last;
    if (atomic_exchange(&((struct context *)object)->lingering, false))
        lingering--;
}

static struct context *new_with_devices(const struct driver *driver, cl_context handle,
                                        const cl_device_id *devices, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!device_get(driver, devices[i]))
            return NULL;
    struct context *context =
        object_new(KIND_CONTEXT, sizeof *context + count * sizeof *context->devices, handle, NULL);
    if (!context)
        return NULL;
    context->object.clean = clean_context;
    context->driver = driver;
    for (unsigned i = 0; i < count; i++) {
        struct device *device = device_get(driver, devices[i]);
        if (device)
            context->devices[context->device_count++] = (struct context_device){devices[i], device};
    }
    context->usage = usage_for(context);
    return context;
}

struct context *context_new(const struct driver *driver, cl_context handle)
{
    size_t size = 0;
    context_any_created = true;
    driver->clGetContextInfo(handle, CL_CONTEXT_DEVICES, 0, NULL, &size);
    cl_device_id *devices = size >= sizeof *devices ? heap_alloc(size) : NULL;
    struct context *context = NULL;
    if (devices && driver->clGetContextInfo(handle, CL_CONTEXT_DEVICES, size, devices, NULL) == CL_SUCCESS)
        context = new_with_devices(driver, handle, devices, size / sizeof *devices);
    heap_free(devices);
    return context;
}

unsigned context_note_released(struct context *context)
{
    if (context->object.references > 0 || context->object.retired ||
        atomic_exchange(&context->lingering, true))
        return 0;
    return ++lingering;
}

static void clean_queue(struct object *object, bool last)
{
    object->context->queue_count -= !last;
}

struct queue *queue_new(struct context *context, cl_command_queue handle, cl_device_id device)
{
    struct device *physical = device_get(context->driver, device);
    struct queue *queue = physical ? object_new(KIND_QUEUE, sizeof *queue, handle, &context->object) : NULL;
    if (!queue)
        return NULL;
    /* If the driver will not say, out of order is the assumption that proves least. */
    cl_command_queue_properties properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    context->driver->clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    queue->in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    queue->object.clean = clean_queue;
    context->queue_count++;
    if (!queue->in_order)
        context->had_out_of_order = true;
    queue->device = physical;
    queue->device_handle = device;
    while (queue->device_index < context->device_count &&
           context->devices[queue->device_index].handle != device)
        queue->device_index++;
    return queue;
}
