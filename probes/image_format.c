/* An image has the channel order CL_RGB, which the device does not support with one byte a channel.
 * NVIDIA creates it without complaint and refuses the launch. */
#include "probe.h"

#define SIDE 16

static const char source[] = "kernel void first_pixel(read_only image2d_t image, global float4 *out)\n"
                             "{\n"
                             "    *out = read_imagef(image, (int2)(0, 0));\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    static char data[SIDE * SIDE * 4];
    cl_image_format format = {probe.fixed ? CL_RGBA : CL_RGB, CL_UNORM_INT8};
    cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    cl_int code;
    cl_mem image = clCreateImage2D(probe.context, flags, &format, SIDE, SIDE, 0, data, &code); /* @culprit */
    probe_check(code, "clCreateImage2D");

    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "first_pixel");
    cl_mem out = probe_buffer(sizeof(cl_float4));
    CHECK(clSetKernelArg(kernel, 0, sizeof image, &image));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL)); /* @symptom */
    CHECK(clFinish(probe.queue));
    CHECK(clReleaseMemObject(image));
    return probe_end();
}
