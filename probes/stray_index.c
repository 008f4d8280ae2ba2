/* An index goes one past its row of a tile, or past an array in a struct. It lands in the next row or field,
 * so no device minds. */
#include "probe.h"

static const char source[] = "kernel void row(global int *data, int last)\n"
                             "{\n"
                             "    int tile[4][8] = {{0}};\n"
                             "    for (int x = 0; x <= last; x++)\n"
                             "        tile[1][x] = data[x];\n"
                             "    data[0] = tile[2][data[1]];\n"
                             "}\n"
                             "typedef struct { int scores[8], count; } player;\n"
                             "kernel void field(global player *players, int last)\n"
                             "{\n"
                             "    players->scores[last] = 1;\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "row field");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), probe.variant);
    cl_mem data = probe_buffer(72);
    cl_int last = probe.fixed ? 7 : 8;
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof last, &last));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL)); /* @culprit */
    return probe_end();
}
