/* The other accesses that kill a GPU: a far read, a NULL buffer, a far index into local memory, and a
 * float4 stored at an address that is not a multiple of 16. */
#include "probe.h"

static const char source[] = "kernel void far_read(global float *data, long index)\n"
                             "{\n"
                             "    data[0] = data[index];\n"
                             "}\n"
                             "kernel void far_local(global float *data, long index)\n"
                             "{\n"
                             "    volatile local float scratch[64];\n"
                             "    scratch[index] = 1.0f;\n"
                             "    data[0] = scratch[index];\n"
                             "}\n"
                             "kernel void store_vector(global float *data, long index)\n"
                             "{\n"
                             "    *(global float4 *)(data + index) = (float4)(1.0f, 2.0f, 3.0f, 4.0f);\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "read null local misaligned");
    const char *name = probe_is("local") ? "far_local" : probe_is("misaligned") ? "store_vector" : "far_read";
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), name);
    cl_mem data = probe_buffer(4096);

    cl_long index = 4;
    if (!probe.fixed && probe_is("read"))
        index = (cl_long)1 << 41;
    /* Far in the low 32 bits too, since a GPU's local addresses have no more. */
    if (!probe.fixed && probe_is("local"))
        index = ((cl_long)1 << 41) + (1 << 20);
    if (!probe.fixed && probe_is("misaligned"))
        index = 1;
    if (!probe.fixed && probe_is("null"))
        data = NULL;

    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof index, &index));
    cl_event done;
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, &done)); /* @culprit */
    CHECK(clWaitForEvents(1, &done));                          /* @symptom */
    CHECK(clReleaseEvent(done));
    return probe_end();
}
