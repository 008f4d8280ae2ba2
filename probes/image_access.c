/* A kernel turns an image, and the launch has one row too many: for the image that it writes, or for the one
 * that it reads with no sampler. */
#include "probe.h"

static const char source[] = "kernel void turn(read_only image2d_t from, write_only image2d_t to)\n"
                             "{\n"
                             "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                             "    float4 color = read_imagef(from, at);\n"
                             "    write_imagef(to, at.yx, color);\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "write read");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "turn");
    size_t items[] = {8, 17};
    cl_mem from = probe_image(CL_MEM_READ_ONLY, 8, !probe.fixed && probe_is("read") ? 16 : 17);
    cl_mem to = probe_image(CL_MEM_WRITE_ONLY, !probe.fixed && probe_is("write") ? 16 : 17, 8);
    CHECK(clSetKernelArg(kernel, 0, sizeof from, &from));
    CHECK(clSetKernelArg(kernel, 1, sizeof to, &to));
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 2, NULL, items, NULL, 0, NULL, NULL)); /* @culprit */
    return probe_end();
}
