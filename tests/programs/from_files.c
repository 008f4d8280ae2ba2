/* Usage: from_files, with the variable KERNEL_FILES. It joins those files, parted by colons, behind two lines
 * of its own, and launches the kernel "run" on two buffers of 16 floats, from two places. With no files it
 * has a kernel of its own, in strings with no line ends. */
#include "probe.h"

#include <string.h>

static const char embedded[] = "kernel void run(global float *out, global float *in)"
                               "{"
                               "    int i = get_global_id(0);"
                               "    out[i] = in[i + 1];" /* @embedded */
                               "}";

static cl_mem make_buffer(void)
{
    float zeroes[16] = {0};
    return clCreateBuffer(probe.context, CL_MEM_COPY_HOST_PTR, sizeof zeroes, zeroes, NULL);
}

static void launch(cl_kernel kernel, int round)
{
    size_t items = 16;
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL)); /* @launch */
    probe_print("round", round);
}

int main(int argc, char **argv)
{
    static char joined[1 << 16] = "#define ONE 1\n\n";
    char *files = getenv("KERNEL_FILES");
    for (char *name = files ? strtok(files, ":") : NULL; name; name = strtok(NULL, ":")) {
        FILE *file = fopen(name, "r");
        size_t length = strlen(joined);
        if (!file || !fread(joined + length, 1, sizeof joined - length - 1, file))
            return 2;
        fclose(file);
    }
    probe_start(argc, argv, "");
    cl_kernel kernel = probe_kernel(probe_program(files ? joined : embedded, ""), "run");
    cl_mem out = make_buffer();
    cl_mem in = make_buffer(); /* @in */
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &in));
    launch(kernel, 1);
    launch(kernel, 2); /* @second */
    CHECK(clFinish(probe.queue));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseMemObject(in));
    return probe_end();
}
