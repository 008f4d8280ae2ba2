/* Each of three tables in constant memory is within the device's limit, and together they are not. */
#include "probe.h"

static const char source[] = "kernel void blend(global float *data, constant float *red, constant float "
                             "*green, constant float *blue)\n"
                             "{\n"
                             "    data[0] = red[0] + green[0] + blue[0];\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    size_t limit = probe_limit(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), each = limit / 8 * 3;
    probe_print("limit", limit);
    probe_print("total", 3 * each);

    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "blend");
    cl_mem data = probe_buffer(sizeof(float)), red = probe_buffer(each), green = probe_buffer(each);
    cl_mem blue = probe.fixed ? green : probe_buffer(each);
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof red, &red));
    CHECK(clSetKernelArg(kernel, 2, sizeof green, &green));
    CHECK(clSetKernelArg(kernel, 3, sizeof blue, &blue)); /* @culprit */
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));
    return probe_end();
}
