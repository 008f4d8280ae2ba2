/* Buffers for four times the device's memory are created without complaint, since the driver allocates
 * at first use. A read of 16 bytes then fails.
 *
 * The reads fill the device and would starve its other users, so on one with more than 1 GiB they are
 * left out, and the buffers stay untouched. */
#include "probe.h"

#define TEXTURES 6

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_ulong memory = probe_limit(CL_DEVICE_GLOBAL_MEM_SIZE);
    size_t parts = 16;
    while (memory / parts > probe_limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE))
        parts *= 2;
    size_t size = memory / parts, count = probe.fixed ? parts / 2 : 4 * parts;
    probe_print("limit", memory);

    cl_mem *buffers = calloc(count, sizeof *buffers);
    for (size_t i = 0; i < count; i++) {
        cl_int code;
        if (i < TEXTURES)
            buffers[i] = clCreateBuffer(probe.context, CL_MEM_READ_ONLY, size, NULL, &code); /* @textures */
        else
            buffers[i] = clCreateBuffer(probe.context, CL_MEM_READ_WRITE, size, NULL, &code); /* @culprit */
        probe_check(code, "clCreateBuffer");
    }

    char head[16];
    for (size_t i = 0; i < count && memory <= 1 << 30; i++)
        CHECK(clEnqueueReadBuffer(probe.queue, buffers[i], CL_TRUE, 0, 16, head, 0, 0, 0)); /* @symptom */
    for (size_t i = 0; i < count; i++)
        CHECK(clReleaseMemObject(buffers[i]));
    free(buffers);
    return probe_end();
}
