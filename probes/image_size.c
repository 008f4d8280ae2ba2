/* An image is wider, or deeper, or has more layers than the device allows. */
#include "probe.h"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "width depth layers");
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 4, .image_height = 4};
    size_t *extent = &shape.image_width;
    cl_device_info property = CL_DEVICE_IMAGE2D_MAX_WIDTH;
    if (probe_is("depth")) {
        shape.image_type = CL_MEM_OBJECT_IMAGE3D;
        extent = &shape.image_depth;
        property = CL_DEVICE_IMAGE3D_MAX_DEPTH;
    } else if (probe_is("layers")) {
        shape.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
        extent = &shape.image_array_size;
        property = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
    }
    size_t limit = probe_limit(property);
    *extent = probe.fixed ? limit : limit + 1;
    probe_print("limit", limit);
    probe_print("size", *extent);

    cl_int code;
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_mem image = clCreateImage(probe.context, CL_MEM_READ_ONLY, &format, &shape, 0, &code); /* @culprit */
    probe_check(code, "clCreateImage");
    CHECK(clReleaseMemObject(image));
    return probe_end();
}
