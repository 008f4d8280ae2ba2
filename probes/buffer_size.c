/* A single buffer is larger than the device allows. It is never used, in case a driver accepts it. */
#include "probe.h"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    size_t limit = probe_limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE), size = probe.fixed ? 1 << 20 : limit + 4096;
    probe_print("limit", limit);
    probe_print("size", size);

    cl_int code;
    cl_mem buffer = clCreateBuffer(probe.context, CL_MEM_READ_WRITE, size, NULL, &code); /* @culprit */
    probe_check(code, "clCreateBuffer");
    CHECK(clReleaseMemObject(buffer));
    return probe_end();
}
