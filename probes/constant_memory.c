/* A table in constant memory is sixteen times the device's limit. Some drivers run it all the same. */
#include "probe.h"

static const char source[] = "kernel void weigh(global float *data, constant float *weights)\n"
                             "{\n"
                             "    data[0] *= weights[0];\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    size_t limit = probe_limit(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), size = probe.fixed ? 4096 : 16 * limit;
    probe_print("limit", limit);
    probe_print("size", size);

    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "weigh");
    cl_mem data = probe_buffer(sizeof(float)), weights = probe_buffer(size);
    CHECK(clSetKernelArg(kernel, 1, sizeof weights, &weights)); /* @culprit */
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL)); /* @symptom */
    return probe_end();
}
