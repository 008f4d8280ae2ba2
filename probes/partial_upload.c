/* The launch and the input buffer are rounded up to the group size, but the upload is not. The extra
 * work-items take their row numbers, which count from 1, from memory that nothing wrote.
 *
 * fresh:  the buffer is new.
 * stale:  it has what an earlier, longer upload left.
 * pieces: the upload is made in two calls. */
#include "probe.h"

#define COUNT 1000
#define ROUNDED 1024

static const char source[] =
    "kernel void look_up(global const uint *rows, global const float *table, global float *out)\n"
    "{\n"
    "    size_t id = get_global_id(0);\n"
    "    out[id] = table[(ulong)(rows[id] - 1) * 512];\n"
    "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "fresh stale pieces");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "look_up");
    cl_uint numbers[ROUNDED];
    for (int i = 0; i < ROUNDED; i++)
        numbers[i] = 1 + i % 4;

    cl_int code;
    cl_mem rows = clCreateBuffer(probe.context, CL_MEM_READ_ONLY, sizeof numbers, NULL, &code);
    probe_check(code, "clCreateBuffer");
    size_t uploaded = (probe.fixed ? ROUNDED : COUNT) * sizeof(cl_uint);
    static const cl_uint old[ROUNDED];
    size_t first = probe_is("pieces") ? 400 : 0, rest = uploaded - first;
    if (probe_is("stale"))
        CHECK(clEnqueueWriteBuffer(probe.queue, rows, CL_TRUE, 0, sizeof old, old, 0, NULL, NULL));
    if (first)
        CHECK(clEnqueueWriteBuffer(probe.queue, rows, CL_TRUE, 0, first, numbers, 0, NULL, NULL));
    CHECK(clEnqueueWriteBuffer(probe.queue, rows, CL_TRUE, first, rest, numbers, 0, 0, 0)); /* @upload */
    probe_print("uploaded", uploaded);
    probe_print("size", sizeof numbers);

    cl_mem table = probe_buffer(4 * 512 * sizeof(float)), out = probe_buffer(ROUNDED * sizeof(float));
    CHECK(clSetKernelArg(kernel, 0, sizeof rows, &rows));
    CHECK(clSetKernelArg(kernel, 1, sizeof table, &table));
    CHECK(clSetKernelArg(kernel, 2, sizeof out, &out));
    size_t global = ROUNDED, local = 64;
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &global, &local, 0, 0, 0)); /* @culprit */
    CHECK(clFinish(probe.queue));                                                          /* @symptom */
    CHECK(clReleaseMemObject(rows));
    return probe_end();
}
