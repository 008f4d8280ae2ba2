/* Correct programs whose buffers add up to four times the device's memory, and never take that much. */
#include "helper.h"

enum { PARTS = 8, BUFFERS = 4 * PARTS };

int main(int argc, char **argv)
{
    probe_start(argc, argv, "sub-buffers host-backed one-at-a-time");
    size_t size = probe_limit(CL_DEVICE_GLOBAL_MEM_SIZE) / PARTS;
    cl_mem whole = probe_buffer(size), buffers[BUFFERS];
    cl_mem_flags flags = probe_is("host-backed") ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_WRITE;
    for (int i = 0; i < BUFFERS; i++) {
        cl_int code;
        cl_buffer_region region = {0, size};
        if (probe_is("sub-buffers"))
            buffers[i] = clCreateSubBuffer(whole, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
        else
            buffers[i] = clCreateBuffer(probe.context, flags, size, NULL, &code);
        probe_check(code, "the creation");
        CHECK(clEnqueueWriteBuffer(probe.queue, buffers[i], CL_TRUE, 0, sizeof i, &i, 0, NULL, NULL));
        if (probe_is("one-at-a-time"))
            CHECK(clReleaseMemObject(buffers[i]));
    }
    for (int i = 0; i < BUFFERS && !probe_is("one-at-a-time"); i++)
        CHECK(clReleaseMemObject(buffers[i]));
    return helper_end();
}
