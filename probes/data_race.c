/* Work-items that touch the same memory in no order: a tile that is transposed with no barrier; a filter that
 * runs in place from the second round on, or on two sub-buffers that overlap; and a group as large as the
 * device allows, which uses most of local memory. */
#include "probe.h"

static const char source[] =
    "kernel void transpose(global int *out, global const int *in)\n"
    "{\n"
    "    local int tile[8][8];\n"
    "    int x = get_local_id(0), y = get_local_id(1);\n"
    "    int at = get_global_id(1) * 32 + get_global_id(0);\n"
    "    tile[y][x] = in[at];\n"
    "    if (FIXED) barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[at] = tile[x][y];\n"
    "}\n"
    "kernel void smooth(global int *out, global const int *in)\n"
    "{\n"
    "    int at = get_global_id(0);\n"
    "    int sum = in[at] + in[at + 1];\n"
    "    out[at] = sum / 2;\n"
    "}\n"
    "kernel void reverse(global int *out, local int *room, int last)\n"
    "{\n"
    "    room[last - get_local_id(0)] = get_global_id(0);\n"
    "    if (FIXED) barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[get_global_id(0)] = room[last + 1 - get_local_size(0) + get_local_id(0)];\n"
    "}\n";

enum { BYTES = 1 << 18, SIDE = 32, TILE = 8, GROUPS = 8 };

static cl_mem part_of(cl_mem whole, size_t start)
{
    cl_int code;
    cl_buffer_region region = {start, BYTES / 2};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    CHECK(code);
    return part;
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "tile same overlap largest");
    cl_program program = probe_program(source, probe.fixed ? "-DFIXED=1" : "-DFIXED=0");
    cl_kernel kernel = probe_kernel(program, probe_is("tile")      ? "transpose"
                                             : probe_is("largest") ? "reverse"
                                                                   : "smooth");
    cl_mem out = probe_buffer(BYTES), in = probe_buffer(BYTES);
    size_t global[] = {BYTES / 16, SIDE}, local[] = {TILE, TILE};
    if (probe_is("overlap")) {
        in = part_of(out, probe.fixed ? BYTES / 2 : BYTES / 8);
        out = part_of(out, 0);
    }
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
    if (probe_is("largest")) {
        size_t room = probe_limit(CL_DEVICE_LOCAL_MEM_SIZE) / 8 * 7;
        cl_int last = room / sizeof last - 1;
        local[0] = probe_limit(CL_DEVICE_MAX_WORK_GROUP_SIZE);
        global[0] = GROUPS * local[0];
        CHECK(clSetKernelArg(kernel, 1, room, NULL));
        CHECK(clSetKernelArg(kernel, 2, sizeof last, &last));
    } else {
        CHECK(clSetKernelArg(kernel, 1, sizeof in, &in));
    }
    cl_uint axes = probe_is("tile") ? 2 : 1;
    global[0] = probe_is("tile") ? SIDE : global[0];
    /* One launch is in order with the next. */
    for (int round = 0; round < 3; round++) {
        CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, axes, 0, global, local, 0, 0, 0)); /* @culprit */
        if (probe_is("same") && !probe.fixed)
            CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    }
    CHECK(clFinish(probe.queue));
    if (probe_is("overlap")) {
        CHECK(clReleaseMemObject(in));
        CHECK(clReleaseMemObject(out));
    }
    return probe_end();
}
