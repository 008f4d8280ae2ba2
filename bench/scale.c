/* Times one kernel at a large size:
 *
 *     scale buffer GIB           writes a new buffer, and then reads it
 *     scale work-items LOG2      has that many work-items read a small buffer
 *     scale launches COUNT       with a clFinish every 100
 *
 * It prints the seconds of the launches, the first time and again, and then waits for the end of its input,
 * so that its device memory can be looked at. */
#include "step.h"

#include <string.h>

enum { GROUP = 256, SMALL = 1 << 20 };

static const char source[] = "kernel void fill(global uint *data)\n"
                             "{\n"
                             "    data[get_global_id(0)] = get_local_id(0);\n"
                             "}\n"
                             "kernel void search(global const uint *data, ulong mask, global uint *found)\n"
                             "{\n"
                             "    if (data[get_global_id(0) & mask] == 12345)\n"
                             "        atomic_inc(found);\n"
                             "}\n";

static void launch(cl_kernel kernel, size_t items)
{
    MUST(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &items, &(size_t){GROUP}, 0, NULL, NULL));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "buffer work-items launches");
    size_t number = (size_t)probe.number;
    size_t elements = probe_is("buffer")     ? (number << 30) / sizeof(cl_uint)
                      : probe_is("launches") ? GROUP
                                             : SMALL;
    if (!number || (probe_is("work-items") && (number < 8 || number > 38))) {
        fputs("the variant needs a number; for work-items, from 8 to 38\n", stderr);
        return 2;
    }
    cl_int code;
    cl_mem data = clCreateBuffer(probe.context, 0, elements * sizeof(cl_uint), NULL, &code);
    probe_check(code, "clCreateBuffer");
    cl_mem found = probe_buffer(sizeof(cl_uint));
    cl_program program = probe_program(source, NULL);
    cl_kernel fill = probe_kernel(program, "fill"), search = probe_kernel(program, "search");
    cl_ulong mask = (UINT64_C(1) << (63 - __builtin_clzll(elements))) - 1;
    MUST(clSetKernelArg(fill, 0, sizeof(cl_mem), &data));
    MUST(clSetKernelArg(search, 0, sizeof(cl_mem), &data));
    MUST(clSetKernelArg(search, 1, sizeof mask, &mask));
    MUST(clSetKernelArg(search, 2, sizeof(cl_mem), &found));

    for (int round = 0; round < 2; round++) {
        double start = step_clock(CLOCK_MONOTONIC);
        for (size_t made = 2; made <= (probe_is("launches") ? number : 2); made += 2) {
            launch(fill, elements);
            launch(search, probe_is("work-items") ? (size_t)1 << number : elements);
            if (made % STEP_BATCH == 0)
                MUST(clFinish(probe.queue));
        }
        MUST(clFinish(probe.queue));
        printf("%s=%.4f\n", round ? "again" : "first", (step_clock(CLOCK_MONOTONIC) - start) / 1e9);
    }
    while (getchar() != EOF)
        continue;
    MUST(clReleaseMemObject(data));
    return probe_end();
}
