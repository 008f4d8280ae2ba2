/* A kernel uses a buffer that is still mapped for writing, so what the host wrote may not have arrived. */
#include "probe.h"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_command_queue queue = probe.queue;
    cl_kernel kernel = probe_stock_kernel("scale");
    cl_mem data = probe_buffer(64);
    float factor = 2;
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof factor, &factor));

    cl_int code;
    float *view = clEnqueueMapBuffer(queue, data, 1, CL_MAP_WRITE, 0, 64, 0, 0, 0, &code); /* @culprit */
    probe_check(code, "clEnqueueMapBuffer");
    view[0] = 21;
    if (probe.fixed)
        CHECK(clEnqueueUnmapMemObject(queue, data, view, 0, NULL, NULL));
    CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    if (!probe.fixed)
        CHECK(clEnqueueUnmapMemObject(queue, data, view, 0, NULL, NULL));
    return probe_end();
}
