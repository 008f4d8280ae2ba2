/* Prints the answers in which a build option that the program did not give would show. */
#include "helper.h"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "none empty other asked");
    const char *given = probe_is("empty")   ? ""
                        : probe_is("other") ? "-DUNUSED=1"
                        : probe_is("asked") ? "-cl-kernel-arg-info"
                                            : NULL;
    cl_program program = probe_program("kernel void clear(global int *cells) { *cells = 0; }", given);

    char text[256] = "";
    size_t size = 0;
    CHECK(clGetProgramBuildInfo(program, probe.device, CL_PROGRAM_BUILD_OPTIONS, 0, NULL, &size));
    probe_print("size", size);
    /* Exactly as much room as it was told to bring. */
    CHECK(clGetProgramBuildInfo(program, probe.device, CL_PROGRAM_BUILD_OPTIONS, size, text, NULL));
    printf("options=%s\n", text);

    cl_int code =
        clGetKernelArgInfo(probe_kernel(program, "clear"), 0, CL_KERNEL_ARG_NAME, sizeof text, text, 0);
    helper_print("argument_info", code);
    if (code == CL_SUCCESS)
        printf("argument=%s\n", text);
    return helper_end();
}
