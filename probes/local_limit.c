/* A local argument takes exactly CL_DEVICE_LOCAL_MEM_SIZE. That fits on PoCL, but NVIDIA adds a few bytes
 * of its own, even to a kernel with no local variables, and refuses the launch. */
#include "probe.h"

static const char source[] = "kernel void stage(global float *data, local float *tile)\n"
                             "{\n"
                             "    tile[get_local_id(0)] = data[0];\n"
                             "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "    data[1] = tile[0];\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "stage");
    cl_mem data = probe_buffer(2 * sizeof(float));
    size_t limit = probe_limit(CL_DEVICE_LOCAL_MEM_SIZE);
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, probe.fixed ? limit - 256 : limit, NULL)); /* @culprit */

    cl_ulong used;
    CHECK(clGetKernelWorkGroupInfo(kernel, probe.device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, NULL));
    probe_print("limit", limit);
    probe_print("used", used);
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL)); /* @symptom */
    return probe_end();
}
