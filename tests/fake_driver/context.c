/* Contexts: none can be made on a dead device, and their callbacks hear of failed transfers. */
#include "engine.h"

typedef void (*notify_function)(const char *message, const void *detail, size_t size, void *data);

struct context {
    struct record record;
    notify_function notify;
    void *data;
};

static struct records contexts;

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices, notify_function notify, void *data,
                                 cl_int *code_out)
{
    if (engine_is_dead())
        return refuse(code_out, DEAD_DEVICE);
    cl_context handle = pocl.clCreateContext(properties, count, devices, notify, data, code_out);
    if (!handle)
        return NULL;
    struct context *context = allocate(sizeof *context);
    context->notify = notify;
    context->data = data;
    pthread_mutex_lock(&state_lock);
    records_add(&contexts, handle, &context->record);
    pthread_mutex_unlock(&state_lock);
    return handle;
}

static cl_context create_context_from_type(const cl_context_properties *properties, cl_device_type type,
                                           notify_function notify, void *data, cl_int *code_out)
{
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return refuse(code_out, CL_DEVICE_NOT_FOUND);
    return create_context(properties, 1, &the_device, notify, data, code_out);
}

void context_notify(cl_context handle, const char *message)
{
    pthread_mutex_lock(&state_lock);
    const struct context *found = records_find(&contexts, handle);
    struct context context = found ? *found : (struct context){0};
    pthread_mutex_unlock(&state_lock);
    if (context.notify)
        context.notify(message, NULL, 0, context.data);
}

void context_install(cl_icd_dispatch *table)
{
    table->clCreateContext = create_context;
    table->clCreateContextFromType = create_context_from_type;
}
