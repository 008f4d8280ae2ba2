/* A struct passed by value takes the arguments over CL_DEVICE_MAX_PARAMETER_SIZE. */
#include "probe.h"

static const char source[] = "typedef struct { char bytes[SIZE]; } table;\n"
                             "kernel void pick(global char *out, table choices)\n"
                             "{\n"
                             "    *out = choices.bytes[0];\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    size_t limit = probe_limit(CL_DEVICE_MAX_PARAMETER_SIZE), size = probe.fixed ? 64 : limit;
    probe_print("limit", limit);
    probe_print("size", sizeof(cl_mem) + size);

    char options[40];
    snprintf(options, sizeof options, "-DSIZE=%zu", size);
    cl_kernel kernel = probe_kernel(probe_program(source, options), "pick");
    cl_mem out = probe_buffer(1);
    void *choices = calloc(1, size);
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 1, size, choices)); /* @culprit */
    free(choices);
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));
    return probe_end();
}
