/* The flags were chosen by what the host does: it writes the input and reads the output. */
#include "probe.h"

#define SIZE 256

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_mem_flags in_flags = probe.fixed ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
    cl_mem_flags out_flags = probe.fixed ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
    cl_int code;
    cl_mem in = clCreateBuffer(probe.context, in_flags, SIZE, NULL, &code);
    probe_check(code, "clCreateBuffer");
    cl_mem out = clCreateBuffer(probe.context, out_flags, SIZE, NULL, &code); /* @culprit */
    probe_check(code, "clCreateBuffer");
    static const char zeroes[SIZE];
    CHECK(clEnqueueWriteBuffer(probe.queue, in, CL_TRUE, 0, SIZE, zeroes, 0, NULL, NULL));

    cl_kernel kernel = probe_stock_kernel("copy");
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));
    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    return probe_end();
}
