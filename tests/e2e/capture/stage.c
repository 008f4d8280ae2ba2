#include "stage.h"

#include <string.h>

static cl_mem out;

cl_kernel stage_kernel_of(cl_program program)
{
    cl_kernel kernel = probe_kernel(program, "work");
    stage_set_memory(kernel, 0, out);
    return kernel;
}

cl_kernel stage_kernel(const char *source)
{
    return stage_kernel_of(probe_program(source, NULL));
}

void stage_set_memory(cl_kernel kernel, cl_uint index, cl_mem memory)
{
    CHECK(clSetKernelArg(kernel, index, sizeof memory, &memory));
}

void stage_launch(cl_command_queue queue, cl_kernel kernel, cl_event wait)
{
    size_t global = STAGE_ITEMS;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, wait != NULL, wait ? &wait : NULL,
                                 NULL));
}

void *stage_pattern(size_t size)
{
    static cl_uint state = 1;
    unsigned char *bytes = aligned_alloc(4096, (size + 4095) / 4096 * 4096);
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525 + 1013904223;
        bytes[i] = state >> 24;
    }
    return bytes;
}

cl_mem stage_input(cl_mem_flags flags, size_t size)
{
    cl_int code;
    cl_mem buffer =
        clCreateBuffer(probe.context, flags | CL_MEM_COPY_HOST_PTR, size, stage_pattern(size), &code);
    probe_check(code, "clCreateBuffer");
    return buffer;
}

static void write_expected(void)
{
    char bytes[STAGE_BYTES];
    CHECK(clEnqueueReadBuffer(probe.queue, out, CL_TRUE, 0, sizeof bytes, bytes, 0, NULL, NULL));
    FILE *file = fopen("expected.bin", "wb");
    if (!file || fwrite(bytes, sizeof bytes, 1, file) != 1 || fclose(file) != 0)
        exit(2);
}

int stage_main(int argc, char **argv, const struct stage_variant *variants)
{
    char names[512] = "";
    for (const struct stage_variant *variant = variants; variant->name; variant++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s ", variant->name);
    probe_start(argc, argv, names);
    out = stage_input(CL_MEM_READ_WRITE, STAGE_BYTES);
    while (!probe_is(variants->name))
        variants++;
    variants->run();
    write_expected();
    return probe_end();
}
