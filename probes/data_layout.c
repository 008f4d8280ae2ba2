/* The host's elements are not those that the kernel takes.
 *
 * float3:   three floats each, where a float3 takes the room of four.
 * double:   floats, for a kernel that takes doubles.
 * padded:   a struct with an array of three floats, where the kernel's has a float3.
 * field:    a struct that lacks one of the kernel's fields.
 * grid:     like float3, but with an index that only a check inside the kernel can follow.
 * integers: ints, for a kernel that takes floats.
 * lent:     the same, with CL_MEM_USE_HOST_PTR.
 * wide, round: doubles, for a kernel that takes floats; with and without a fraction. */
#include "probe.h"

#include <string.h>

#define COUNT 100

static const char source[] = "#define EACH(name, type, value)                                      \\\n"
                             "    kernel void name(global const type *in, global float *out, int n) \\\n"
                             "    { int i = get_global_id(0); if (i < n) out[i] = value; }\n"
                             "typedef struct { float3 at; int id; } body;\n"
                             "struct sample { float weight, height; int age; };\n"
                             "EACH(points, float3, in[i].z)\n"
                             "EACH(precise, double, in[i])\n"
                             "EACH(bodies, body, in[i].id)\n"
                             "EACH(samples, struct sample, in[i].age)\n"
                             "EACH(halve, float, in[i] / 2)\n"
                             "EACH(grid, float3, in[i % 10 * 10 + i / 10].z)\n";

static const struct {
    const char *variant, *kernel;
    size_t host_size, size;
} layouts[] = {
    {"float3", "points", 12, 16}, {"double", "precise", 4, 8}, {"padded", "bodies", 16, 32},
    {"field", "samples", 8, 12},  {"grid", "grid", 12, 16},    {"integers", "halve", 4, 4},
    {"lent", "halve", 4, 4},      {"wide", "halve", 8, 4},     {"round", "halve", 8, 4},
};

static void fill(char *data, size_t size)
{
    for (int i = 0; i < COUNT; i++) {
        double wide = probe_is("wide") ? 1 / (i + 1.7) : i;
        float narrow = (float)wide;
        memcpy(data + i * size, probe.fixed ? (void *)&narrow : size == sizeof i ? (void *)&i : &wide, size);
    }
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "float3 double padded field grid integers lent wide round");
    size_t row = 0;
    while (!probe_is(layouts[row].variant))
        row++;
    size_t size = probe.fixed ? layouts[row].size : layouts[row].host_size;
    probe_print("host_size", layouts[row].host_size);
    probe_print("size", layouts[row].size);

    static char data[COUNT * 32];
    if (strcmp(layouts[row].kernel, "halve") == 0)
        fill(data, size);
    cl_int code, count = COUNT;
    cl_mem_flags flags = probe_is("lent") ? CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY : CL_MEM_COPY_HOST_PTR;
    cl_mem in = clCreateBuffer(probe.context, flags, COUNT * size, data, &code); /* @culprit */
    probe_check(code, "clCreateBuffer");
    cl_mem out = probe_buffer(COUNT * sizeof(float));
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), layouts[row].kernel);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 2, sizeof count, &count));
    size_t global = 128;
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL)); /* @launch */
    CHECK(clReleaseMemObject(in));
    return probe_end();
}
