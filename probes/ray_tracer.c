/* A ray tracer on a grid of 100 x 100 x 10 guards its coordinates with <= where it means <.
 *
 * far:  it also builds its index with strides of 256, reads up to 200 MB past the rays, and kills a GPU.
 * near: the strides are right. One work-item reads one ray past the end, which no device notices. */
#include "probe.h"

enum { WIDTH = 100, HEIGHT = 100, DEPTH = 10, RAY_BYTES = 32 };

static const char source[] =
    "typedef struct { float4 origin, direction; } ray;\n"
    "kernel void trace(global const ray *rays, global float *hits, int4 grid, int stride_y, int stride_z)\n"
    "{\n"
    "    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);\n"
    "    if (x WITHIN grid.x && y WITHIN grid.y && z WITHIN grid.z) {\n"
    "        ray own = rays[(x * stride_y + y) * stride_z + z];\n"
    "        size_t slot = (x * get_global_size(1) + y) * get_global_size(2) + z;\n"
    "        hits[slot] = dot(own.origin, own.direction);\n"
    "    }\n"
    "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "far near");
    cl_kernel kernel =
        probe_kernel(probe_program(source, probe.fixed ? "-DWITHIN=<" : "-DWITHIN=<="), "trace");

    /* The depth is rounded up to the group size, which is why the kernel needs a guard. */
    size_t global[] = {WIDTH, HEIGHT, 12}, local[] = {4, 4, 4};
    size_t hit_bytes = global[0] * global[1] * global[2] * sizeof(float);
    static char scene[WIDTH * HEIGHT * DEPTH * RAY_BYTES];
    cl_int code;
    cl_mem rays = clCreateBuffer(probe.context, CL_MEM_COPY_HOST_PTR, sizeof scene, scene, &code); /* @rays */
    probe_check(code, "clCreateBuffer");
    cl_mem hits = clCreateBuffer(probe.context, CL_MEM_WRITE_ONLY, hit_bytes, NULL, &code); /* @hits */
    probe_check(code, "clCreateBuffer");

    bool wrong_strides = !probe.fixed && probe_is("far");
    cl_int stride_y = wrong_strides ? 256 : HEIGHT, stride_z = wrong_strides ? 256 : DEPTH;
    cl_int4 grid = {{WIDTH, HEIGHT, DEPTH, 0}};
    CHECK(clSetKernelArg(kernel, 0, sizeof rays, &rays));
    CHECK(clSetKernelArg(kernel, 1, sizeof hits, &hits));
    CHECK(clSetKernelArg(kernel, 2, sizeof grid, &grid));
    CHECK(clSetKernelArg(kernel, 3, sizeof stride_y, &stride_y));
    CHECK(clSetKernelArg(kernel, 4, sizeof stride_z, &stride_z));
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 3, NULL, global, local, 0, 0, 0)); /* @culprit */
    CHECK(clFinish(probe.queue));                                                        /* @symptom */
    CHECK(clReleaseMemObject(rays));
    CHECK(clReleaseMemObject(hits));
    return probe_end();
}
