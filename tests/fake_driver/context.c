#include "context.h"

#include "device.h"
#include "engine.h"

typedef void (*notify_function)(const char *message, const void *detail, size_t size, void *data);

struct _cl_context {
    struct object base;
    notify_function notify;
    void *data;
    bool names_platform;
};

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices, notify_function notify, void *data, cl_int *code_out)
{
    cl_int code = count == 0 || (data && !notify) ? CL_INVALID_VALUE : device_check_list(count, devices);
    if (engine.dead && personality.loss == LOSS_ERRORS)
        code = DEAD_DEVICE;
    if (code != CL_SUCCESS)
        return refuse_creation(code_out, code);
    void *made = POCL_CREATE(clCreateContext(NULL, 1, &pocl_device, NULL, NULL, code_out));
    cl_context context = object_wrap(CONTEXT, sizeof *context, NULL, made, code_out);
    if (context) {
        context->notify = notify;
        context->data = data;
        context->names_platform = properties && properties[0];
    }
    return context;
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   notify_function notify, void *data, cl_int *code_out)
{
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return refuse_creation(code_out, CL_DEVICE_NOT_FOUND);
    return clCreateContext(properties, 1, &the_device, notify, data, code_out);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, REPLY)
{
    REQUIRE(CONTEXT, context);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)the_platform, 0};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return ANSWER(cl_uint, object_users(context));
    case CL_CONTEXT_NUM_DEVICES:
        return ANSWER(cl_uint, 1);
    case CL_CONTEXT_DEVICES:
        return ANSWER(cl_device_id, the_device);
    case CL_CONTEXT_PROPERTIES:
        return answer(properties, context->names_platform ? sizeof properties : 0, size, value, size_out);
    default:
        return refuse(CL_INVALID_VALUE);
    }
}

cl_int clSetContextDestructorCallback(cl_context context, void (*function)(cl_context, void *), void *data)
{
    return object_add_destructor(CONTEXT, context, (void (*)(void *, void *))function, data);
}

void context_notify(cl_context context, const char *message)
{
    if (context->notify)
        context->notify(message, NULL, 0, context->data);
}
