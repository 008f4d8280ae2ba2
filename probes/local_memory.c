/* A matrix product in a loop asks for more local memory than the device has.
 *
 * growing: the size of one tile is added to in each round, which looks like a leak after a few of them.
 * static:  an array declared in the kernel is too large by itself. */
#include "probe.h"

#define SIDE 8

static const char source[] =
    "kernel void multiply(global const float *a, global const float *b, global float *product,\n"
    "                     local float *a_tile, local float *b_tile)\n"
    "{\n"
    "    local float sums[SUMS];\n"
    "    int row = get_local_id(0) / 8, column = get_local_id(0) % 8, id = get_local_id(0);\n"
    "    a_tile[id] = a[id];\n"
    "    b_tile[id] = b[id];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    sums[id] = 0;\n"
    "    for (int k = 0; k < 8; k++)\n"
    "        sums[id] += a_tile[row * 8 + k] * b_tile[k * 8 + column];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    product[id] = sums[column * 8 + row];\n"
    "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "growing static");
    size_t limit = probe_limit(CL_DEVICE_LOCAL_MEM_SIZE), items = SIDE * SIDE;
    size_t static_bytes = !probe.fixed && probe_is("static") ? 2 * limit : items * sizeof(float);
    probe_print("limit", limit);
    probe_print("static", static_bytes);

    char options[40];
    snprintf(options, sizeof options, "-DSUMS=%zu", static_bytes / sizeof(float));
    cl_kernel kernel = probe_kernel(probe_program(source, options), "multiply"); /* @build */
    for (cl_uint i = 0; i < 3; i++) {
        cl_mem matrix = probe_buffer(items * sizeof(float));
        CHECK(clSetKernelArg(kernel, i, sizeof matrix, &matrix));
    }

    size_t a_bytes = 1280, b_bytes = 1536;
    probe_print("a_tile", a_bytes);
    for (int round = 0; round < 8; round++) {
        probe_print("b_tile", b_bytes);
        CHECK(clSetKernelArg(kernel, 4, b_bytes, NULL)); /* @culprit */
        CHECK(clSetKernelArg(kernel, 3, a_bytes, NULL));
        CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &items, &items, 0, 0, 0)); /* @symptom */
        CHECK(clFinish(probe.queue));
        if (!probe.fixed && probe_is("growing"))
            b_bytes += limit / 4;
    }
    return probe_end();
}
