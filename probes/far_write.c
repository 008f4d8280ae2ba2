/* A kernel writes far outside its buffer. The launch succeeds; on a GPU a later read fails, and on a CPU
 * the process crashes in a thread of the driver. */
#include "probe.h"

#define COUNT 1024

static const char source[] = "kernel void scatter(global float *out, long offset)\n"
                             "{\n"
                             "    out[offset + get_global_id(0)] = 1.0f;\n"
                             "}\n";

static void scatter_rows(cl_kernel kernel, cl_long offset)
{
    size_t global = COUNT, local = 64;
    CHECK(clSetKernelArg(kernel, 1, sizeof offset, &offset));
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &global, &local, 0, 0, 0)); /* @culprit */
}

static float fetch_result(cl_mem out)
{
    float first;
    CHECK(clEnqueueReadBuffer(probe.queue, out, CL_TRUE, 0, sizeof first, &first, 0, 0, 0)); /* @symptom */
    return first;
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "scatter");
    cl_int code;
    cl_mem out = clCreateBuffer(probe.context, CL_MEM_WRITE_ONLY, COUNT * 4, NULL, &code); /* @created */
    probe_check(code, "clCreateBuffer");
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));

    /* 8 TiB on, where no device or process has anything mapped. */
    scatter_rows(kernel, probe.fixed ? 0 : (cl_long)1 << 41); /* @caller */
    printf("result=%g\n", fetch_result(out));
    CHECK(clReleaseMemObject(out));
    return probe_end();
}
