/* A value has another type on the host than in the kernel.
 *
 * struct:  its fields have 32 bits, and the kernel's 64.
 * typedef: a float, where the kernel's "real" is a double.
 * integer: an int for a float.
 * float:   a float for an int. A number gives the value for these two. */
#include "probe.h"

static const char source[] =
    "typedef struct { ulong rows, columns; } shape;\n"
    "typedef double real;\n"
    "kernel void fill(global float *out, shape size, real start, float pace, int count)\n"
    "{\n"
    "    out[0] = size.rows * size.columns + start + pace * count;\n"
    "}\n";

static bool is_wrong(const char *variant)
{
    return !probe.fixed && probe_is(variant);
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "struct typedef integer float");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "fill");
    cl_mem out = probe_buffer(sizeof(float));
    cl_ulong shape[2] = {2, 3};
    cl_double start = 0;
    cl_int whole = probe.number ? (cl_int)probe.number : 37;
    cl_float real = (cl_float)whole;
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 1, is_wrong("struct") ? 2 * sizeof(cl_uint) : 16, shape)); /* @struct */
    CHECK(clSetKernelArg(kernel, 2, is_wrong("typedef") ? sizeof(cl_float) : 8, &start));   /* @typedef */
    CHECK(clSetKernelArg(kernel, 3, 4, is_wrong("integer") ? (void *)&whole : &real));      /* @integer */
    CHECK(clSetKernelArg(kernel, 4, 4, is_wrong("float") ? (void *)&real : &whole));        /* @float */
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));
    return probe_end();
}
