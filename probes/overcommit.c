/* Buffers for four times the device's memory are created without complaint, since the driver allocates
 * at first use. A read of 16 bytes then fails.
 *
 * The reads fill the device and would starve its other users, so on one with more than 1 GiB they are
 * left out, and the buffers stay untouched. */
#include "probe.h"

enum { PARTS = 16, TEXTURES = 6, BUFFERS = 4 * PARTS };

static cl_mem create(size_t size)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(probe.context, CL_MEM_READ_WRITE, size, NULL, &code);
    probe_check(code, "clCreateBuffer");
    return buffer;
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_ulong memory = probe_limit(CL_DEVICE_GLOBAL_MEM_SIZE);
    size_t size = memory / PARTS;
    probe_print("limit", memory);

    cl_mem buffers[BUFFERS];
    int count = 0;
    while (count < TEXTURES)
        buffers[count++] = create(size); /* @textures */
    while (count < (probe.fixed ? PARTS / 2 : BUFFERS))
        buffers[count++] = create(size); /* @culprit */

    char head[16];
    for (int i = 0; i < count && memory <= 1 << 30; i++)
        CHECK(clEnqueueReadBuffer(probe.queue, buffers[i], CL_TRUE, 0, 16, head, 0, 0, 0)); /* @symptom */
    for (int i = 0; i < count; i++)
        CHECK(clReleaseMemObject(buffers[i]));
    return probe_end();
}
