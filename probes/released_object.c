/* A buffer is released too early: before a read, before another release, or between clSetKernelArg and
 * the launch. The corrected mode releases it while its last command is in flight, which is legal. */
#include "probe.h"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "argument use twice");
    cl_kernel kernel = probe_stock_kernel("scale");
    float value = 1;
    cl_int code;
    cl_mem data = clCreateBuffer(probe.context, CL_MEM_COPY_HOST_PTR, 4, &value, &code); /* @created */
    probe_check(code, "clCreateBuffer");
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof value, &value));

    if (!probe.fixed)
        CHECK(clReleaseMemObject(data)); /* @culprit */
    if (probe_is("argument"))
        CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL)); /* @argument */
    if (probe_is("use"))
        CHECK(clEnqueueReadBuffer(probe.queue, data, CL_FALSE, 0, 4, &value, 0, NULL, NULL)); /* @use */
    CHECK(clReleaseMemObject(data));                                                          /* @twice */
    return probe_end();
}
