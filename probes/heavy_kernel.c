/* The group size comes from the device's limit instead of the compiled kernel's.
 *
 * heavy: the kernel needs too many registers for such a group, and the launch is refused.
 * light: NVIDIA states the same low limit for this kernel, and runs it all the same. */
#include "probe.h"

static const char source[] =
    "kernel void heavy(global float *data, int rounds)\n"
    "{\n"
    "    private float state[128];\n"
    "    global float *own = data + 128 * get_global_id(0);\n"
    "#pragma unroll\n"
    "    for (int i = 0; i < 128; i++)\n"
    "        state[i] = own[i];\n"
    "    for (int round = 0; round < rounds; round++) {\n"
    "#pragma unroll\n"
    "        for (int i = 0; i < 128; i++)\n"
    "            state[i] = state[i] * state[(i + 1) % 128] + state[(i + 37) % 128];\n"
    "    }\n"
    "#pragma unroll\n"
    "    for (int i = 0; i < 128; i++)\n"
    "        own[i] = state[i];\n"
    "}\n"
    "kernel void light(global float *data, int rounds)\n"
    "{\n"
    "    data[get_global_id(0)] += rounds;\n"
    "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "heavy light");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), probe.variant);
    size_t limit;
    CHECK(clGetKernelWorkGroupInfo(kernel, probe.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, 0));
    size_t group = probe.fixed ? limit : probe_limit(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    probe_print("limit", limit);
    probe_print("size", group);

    cl_mem data = probe_buffer(group * 128 * sizeof(float));
    cl_int rounds = 4;
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof rounds, &rounds));
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &group, &group, 0, 0, 0)); /* @culprit */
    return probe_end();
}
