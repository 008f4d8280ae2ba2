/* Creates images, and memory objects whose storage comes from elsewhere. */
#include "api/images.h"

#include "api/buffers.h"
#include "api/handlers.h"
#include "base/host_memory.h"

static void read_formats(const struct context *context, cl_mem_flags flags, cl_mem_object_type type,
                         struct format_list *formats)
{
    cl_mem_flags access = flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | MEM_NO_ACCESS_INTEL);
    formats->count = 0;
    formats->known = context->driver->clGetSupportedImageFormats(
                         context->object.handle, access ? access : CL_MEM_READ_WRITE, type,
                         COUNT_OF(formats->at), formats->at, &formats->count) == CL_SUCCESS &&
                     formats->count <= COUNT_OF(formats->at);
    if (!formats->known)
        formats->count = 0;
}

static void raise_format(struct checker *checker, const struct context *context, cl_mem_flags flags,
                         const struct image_shape *shape, const struct memory *image)
{
    struct format_list formats;
    read_formats(context, flags, shape->type, &formats);
    checker->limits = &context->devices[0].device->limits;
    check_image_format(checker, shape->format, &formats, image);
    checker->limits = NULL;
}

/* An image is valid if any device of the context can hold it. */
static const struct limits *largest_limits(const struct context *context)
{
    const struct limits *largest = &context->devices[0].device->limits;
    for (unsigned i = 1; i < context->device_count; i++)
        if (context->devices[i].device->limits.image2d_width > largest->image2d_width)
            largest = &context->devices[i].device->limits;
    return largest;
}

void images_check_use(struct checker *checker, const struct memory *memory)
{
    if (!memory || memory->object.kind != KIND_IMAGE || memory->object.retired)
        return;
    const struct context *context = memory->object.context;
    if (memory->image[0].unsupported)
        raise_format(checker, context, memory->flags, &memory->image[0].shape, memory);
    checker->limits = checker->failure && memory->size ? largest_limits(context) : NULL;
    if (checker->limits)
        check_image_in_use(checker, memory);
    checker->limits = NULL;
}

static void check_image(struct checker *checker, const void *subject)
{
    const struct creation *creation = subject;
    const struct context *context = creation->context;
    const struct image_facts *image = &creation->request.image;
    const struct limits *largest = largest_limits(context);
    EACH_LIMITS (checker, image->sized_by_parent ? NULL : largest)
        check_image_size(checker, &image->shape);
    if (image->unsupported && largest->images != SUPPORT_NO)
        raise_format(checker, context, creation->request.flags, &image->shape, NULL);
    if (creation->request.size && !creation->request.parent)
        buffers_check(checker, creation);
}

static void take_description(struct image_shape *shape, const cl_image_desc *description)
{
    cl_mem_object_type type = shape->type = description->image_type;
    bool flat = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    shape->mipmapped = description->num_mip_levels > 1;
    shape->row_pitch = description->buffer && !flat ? description->image_row_pitch : 0;
    shape->extent[0] = description->image_width;
    shape->extent[1] = flat                                  ? 1
                       : type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? description->image_array_size
                                                             : description->image_height;
    shape->extent[2] = type == CL_MEM_OBJECT_IMAGE3D         ? description->image_depth
                       : type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? description->image_array_size
                                                             : 1;
}

static bool read_image(const struct call *call, struct memory_request *request)
{
    struct image_shape *shape = &request->image.shape;
    cl_image_desc description = {call_has(call, ROLE_DEPTH) ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
                                 call_word(call, ROLE_WIDTH), call_word(call, ROLE_HEIGHT),
                                 call_word(call, ROLE_DEPTH)};
    if (!host_memory_read(&shape->format, call_pointer(call, ROLE_FORMAT), sizeof shape->format) ||
        (call_has(call, ROLE_IMAGE_DESC) &&
         !host_memory_read(&description, call_pointer(call, ROLE_IMAGE_DESC), sizeof description)))
        return false;
    take_description(shape, &description);
    request->size = shape->pixel_bytes = memory_pixel_bytes(shape->format);
    for (int i = 0; i < 3; i++)
        request->size = capped_multiply(request->size, shape->extent[i]);
    request->parent = object_find_live(description.buffer, KINDS_MEMORY);
    request->foreign |= description.buffer && !request->parent;
    request->image.sized_by_parent = description.buffer && shape->type == CL_MEM_OBJECT_IMAGE2D &&
                                     !(request->parent && request->parent->object.kind == KIND_BUFFER);
    request->flags = memory_inherit_access(request->flags, request->parent);
    return true;
}

void api_create_image(struct call *call)
{
    struct creation creation = buffers_read_creation(call, KIND_IMAGE);
    struct memory_request *request = &creation.request;
    const cl_ulong *properties = call_pointer(call, ROLE_PROPERTIES);
    cl_ulong first = 0;
    if (!read_image(call, request))
        creation.context = NULL;
    request->foreign |= properties && host_memory_read(&first, properties, sizeof first) && first;
    if (creation.context) {
        struct format_list formats;
        read_formats(creation.context, request->flags, request->image.shape.type, &formats);
        request->image.unsupported = !check_format_listed(&formats, request->image.shape.format);
    }
    buffers_create(call, &creation, check_image);
}

/* Its size is left unknown, so no range is held against it. */
void api_create_foreign_memory(struct call *call)
{
    predict_call(call, NULL, NULL);
    if (!forward_call(call))
        return;
    cl_mem handle = call_result(call);
    cl_mem_object_type type = 0;
    call->driver->clGetMemObjectInfo(handle, CL_MEM_TYPE, sizeof type, &type, NULL);
    struct memory_request request = {
        type == CL_MEM_OBJECT_BUFFER || type == CL_MEM_OBJECT_PIPE ? KIND_BUFFER : KIND_IMAGE,
        .flags = call_word(call, ROLE_MEM_FLAGS), .foreign = true, .is_pipe = call->flags & MAKES_PIPE};
    call_publish(call, handle, call->context && type ? memory_new(call->context, handle, &request) : NULL);
}
