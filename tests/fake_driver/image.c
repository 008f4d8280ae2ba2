/* Images and samplers. They are PoCL's, so without it there are none. */
#include "device.h"
#include "memory.h"

#define REQUIRE_POCL(context)            \
    REQUIRE_TO_CREATE(CONTEXT, context); \
    if (!pocl_device)                    \
    return refuse_creation(code_out, CL_INVALID_OPERATION)

/* An NV12 image and each of its planes is an image of its own in PoCL, so they do not share their pixels. */
static cl_mem create_planar(void *parent, cl_context context, cl_mem_flags flags, cl_channel_order order,
                            size_t width, size_t height, cl_int *code_out)
{
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, height};
    cl_image_format format = {order == CL_RG ? CL_RGBA : CL_R, CL_UNORM_INT8};
    cl_mem made = pocl.clCreateImage(inner(context), CL_MEM_READ_WRITE, &format, &shape, NULL, code_out);
    size_t halves = order == CL_NV12_INTEL ? 3 : order == CL_RG ? 4 : 2;
    cl_mem image = memory_wrap(parent, made, flags, width * height * halves / 2, code_out);
    if (image)
        image->planar_order = order;
    return image;
}

static cl_mem create_nv12(cl_context context, cl_mem_flags flags, const cl_image_desc *shape,
                          cl_int *code_out)
{
    if (!(flags & CL_MEM_HOST_NO_ACCESS))
        return refuse_creation(code_out, CL_INVALID_VALUE);
    if (shape->image_type != CL_MEM_OBJECT_IMAGE2D || shape->image_width % 4 || shape->image_height % 4)
        return refuse_creation(code_out, CL_INVALID_IMAGE_DESCRIPTOR);
    return create_planar(context, context, flags, CL_NV12_INTEL, shape->image_width, shape->image_height,
                         code_out);
}

/* The depth says which plane; the size follows from that, whatever the program gave. */
static cl_mem create_plane(cl_context context, cl_mem_flags flags, const cl_image_desc *shape,
                           cl_int *code_out)
{
    size_t width = 0, height = 0, plane = shape->image_depth;
    if (plane > 1)
        return refuse_creation(code_out, CL_INVALID_IMAGE_DESCRIPTOR);
    clGetImageInfo(shape->mem_object, CL_IMAGE_WIDTH, sizeof width, &width, NULL);
    clGetImageInfo(shape->mem_object, CL_IMAGE_HEIGHT, sizeof height, &height, NULL);
    return create_planar(shape->mem_object, context, flags, plane ? CL_RG : CL_R, width >> plane,
                         height >> plane, code_out);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *shape, void *host, cl_int *code_out)
{
    REQUIRE_POCL(context);
    if (!shape || (shape->buffer && !object_is(MEMORY, shape->buffer)))
        return refuse_creation(code_out, CL_INVALID_IMAGE_DESCRIPTOR);
    if (format && format->image_channel_order == CL_NV12_INTEL && device_has_extension("cl_intel_planar_yuv"))
        return create_nv12(context, flags, shape, code_out);
    if (shape->mem_object && shape->mem_object->planar_order == CL_NV12_INTEL)
        return create_plane(context, flags, shape, code_out);
    cl_image_desc inner_shape = *shape;
    inner_shape.buffer = inner(shape->buffer);
    /* NVIDIA objects to CL_RGB only at the launch, so any image will do in its place. */
    static const cl_image_format substitute = {CL_RGBA, CL_UNORM_INT8};
    bool bad_format = personality.nvidia_quirks && format && format->image_channel_order == CL_RGB;
    if (bad_format)
        inner_shape.image_row_pitch = inner_shape.image_slice_pitch = 0;
    cl_mem made = bad_format
                      ? pocl.clCreateImage(inner(context), flags & ~MEMORY_HOST_FLAGS, &substitute,
                                           &inner_shape, NULL, code_out)
                      : pocl.clCreateImage(inner(context), flags, format, &inner_shape, host, code_out);
    if (!made)
        return NULL;
    size_t size = 0;
    pocl.clGetMemObjectInfo(made, CL_MEM_SIZE, sizeof size, &size, NULL);
    cl_mem image = memory_wrap(shape->buffer ? (void *)shape->buffer : context, made, flags, size, code_out);
    image->bad_format = bad_format;
    return image;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *shape, void *host, cl_int *code_out)
{
    if (properties && properties[0])
        return refuse_creation(code_out, CL_INVALID_PROPERTY);
    return clCreateImage(context, flags, format, shape, host, code_out);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t row_pitch, void *host, cl_int *code_out)
{
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
    return clCreateImage(context, flags, format, &shape, host, code_out);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void *host,
                       cl_int *code_out)
{
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row_pitch, slice_pitch};
    return clCreateImage(context, flags, format, &shape, host, code_out);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, REPLY)
{
    REQUIRE(MEMORY, image);
    if (name == CL_IMAGE_FORMAT && image->planar_order)
        return answer(&(cl_image_format){image->planar_order, CL_UNORM_INT8}, sizeof(cl_image_format), size,
                      value, size_out);
    if (name == CL_IMAGE_BUFFER)
        return ANSWER(cl_mem, memory_parent(image));
    return POCL_ANSWER(clGetImageInfo(inner(image), name, size, value, size_out));
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint room, cl_image_format *formats, cl_uint *count)
{
    REQUIRE(CONTEXT, context);
    cl_uint total = 0;
    cl_int code = POCL_ANSWER(clGetSupportedImageFormats(inner(context), flags, type, room, formats, &total));
    static const cl_image_format planar[] = {{CL_NV12_INTEL, CL_UNORM_INT8}, {CL_RG, CL_UNORM_INT8}};
    bool has_planar = type == CL_MEM_OBJECT_IMAGE2D && device_has_extension("cl_intel_planar_yuv");
    for (int i = 0; code == CL_SUCCESS && has_planar && i < 2; i++, total++)
        if (formats && total < room)
            formats[total] = planar[i];
    if (code == CL_SUCCESS && count)
        *count = total;
    return code;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int *code_out)
{
    REQUIRE_POCL(context);
    void *made = pocl.clCreateSampler(inner(context), normalized, addressing, filter, code_out);
    return object_wrap(SAMPLER, 0, context, made, code_out);
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *properties,
                                         cl_int *code_out)
{
    REQUIRE_POCL(context);
    void *made = pocl.clCreateSamplerWithProperties(inner(context), properties, code_out);
    return object_wrap(SAMPLER, 0, context, made, code_out);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, REPLY)
{
    REQUIRE(SAMPLER, sampler);
    if (name == CL_SAMPLER_CONTEXT)
        return ANSWER(cl_context, ((struct object *)sampler)->context);
    if (name == CL_SAMPLER_REFERENCE_COUNT)
        return ANSWER(cl_uint, ((struct object *)sampler)->references);
    return pocl.clGetSamplerInfo(inner(sampler), name, size, value, size_out);
}
