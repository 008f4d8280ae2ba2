/* Local memory is declared as floats and used as float4s. A driver need only put it at a multiple of 4, and
 * NVIDIA's does so with an argument that follows one of an odd size. */
#include "probe.h"

static const char source[] =
    "float4 pass(local float4 *slots, float4 value)\n"
    "{\n"
    "    slots[get_local_id(0)] = value;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    return slots[0];\n"
    "}\n"
    "kernel void array(global float4 *data, local float *odd, local ELEMENT *given)\n"
    "{\n"
    "    local ELEMENT own[64 / sizeof(ELEMENT)];\n"
    "    data[get_local_id(0)] = pass((local float4 *)own, 1);\n"
    "}\n"
    "kernel void argument(global float4 *data, local float *odd, local ELEMENT *given)\n"
    "{\n"
    "    odd[get_local_id(0)] = 1;\n"
    "    data[get_local_id(0)] = pass((local float4 *)given, odd[get_local_id(0)]);\n"
    "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "argument array");
    cl_program program = probe_program(source, probe.fixed ? "-DELEMENT=float4" : "-DELEMENT=float");
    cl_kernel kernel = probe_kernel(program, probe.variant);
    cl_mem data = probe_buffer(64);
    size_t items = 4;
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, 20, NULL));
    CHECK(clSetKernelArg(kernel, 2, 64, NULL));
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL)); /* @culprit */
    return probe_end();
}
