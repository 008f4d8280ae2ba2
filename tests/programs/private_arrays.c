/* A kernel whose helper has a private array of 64 KiB, in groups of NUMBER or of the driver's choice.
 *
 * used:   the array is read by an index.
 * unused: it is only written, and another is left out by the preprocessor. */
#include "helper.h"

static const char source[] =
    "#define WORDS (1 << 14)\n"
    "float pick(global int *data) {\n"
    "    float window[WORDS];\n"
    "    window[data[0]] = get_local_id(0);\n"
    "#ifdef USED\n"
    "    return window[data[1]];\n"
    "#elif 0\n"
    "    float spare[WORDS * 100];\n"
    "#endif\n"
    "    return 1;\n"
    "}\n"
    "kernel void smooth(global int *data) { data[2 + get_global_id(0)] = pick(data); }\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "used unused");
    cl_program program = probe_program(source, probe_is("used") ? "-DUSED" : ""); /* @culprit */
    cl_kernel kernel = probe_kernel(program, "smooth");
    size_t items = 1 << 18, group = (size_t)probe.number;
    cl_mem data = probe_buffer((2 + items) * sizeof(cl_int));
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &items, group ? &group : NULL, 0, NULL, NULL));
    return probe_end();
}
