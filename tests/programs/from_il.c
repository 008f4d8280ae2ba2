/* A far write in a program that is made from the SPIR-V in $IL_FILE, which has kernel "scatter". */
#include "helper.h"

int main(int argc, char **argv)
{
    static char il[1 << 16];
    probe_start(argc, argv, "");
    FILE *file = fopen(getenv("IL_FILE"), "rb");
    size_t size = file ? fread(il, 1, sizeof il, file) : 0;
    cl_int code;
    cl_program program = clCreateProgramWithIL(probe.context, il, size, &code);
    CHECK(code);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = probe_kernel(program, "scatter");
    cl_mem out = probe_buffer(64);
    cl_long offset = probe.fixed ? 0 : FAR_OFFSET;
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 1, sizeof offset, &offset));
    helper_launch(probe.queue, kernel, NULL, NULL); /* @culprit */
    CHECK(clReleaseProgram(program));
    return helper_end();
}
