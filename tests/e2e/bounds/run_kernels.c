/* run_kernels OPTIONS FILE...: builds the source, runs each kernel whose name starts with test_, and prints a
 * hash of what it wrote. Several files are compiled apart and linked, those that end in .h being embedded
 * headers. Each kernel takes the arguments of kernels/arguments.h, and runs as 4 groups of 16 work-items. */
#include "host.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 8, ITEMS = 64, GROUP = 16, SCRATCH_BYTES = 192 };

static cl_program load(const struct host *host, const char *path)
{
    char *source = host_read_file(path);
    cl_program program = host_source(host, source);
    free(source);
    return program;
}

static cl_program compile_and_link(const struct host *host, const char *options, char **paths, int count)
{
    cl_program units[MOST_FILES], headers[MOST_FILES];
    const char *names[MOST_FILES];
    cl_uint unit_count = 0, header_count = 0;
    for (int i = 0; i < count && i < MOST_FILES; i++) {
        if (strcmp(paths[i] + strlen(paths[i]) - 2, ".h") == 0) {
            names[header_count] = strrchr(paths[i], '/') ? strrchr(paths[i], '/') + 1 : paths[i];
            headers[header_count++] = load(host, paths[i]);
        } else {
            units[unit_count++] = load(host, paths[i]);
        }
    }
    for (cl_uint i = 0; i < unit_count; i++)
        host_check_build(host, units[i],
                         clCompileProgram(units[i], 0, NULL, options, header_count,
                                          header_count ? headers : NULL, header_count ? names : NULL, NULL,
                                          NULL));
    cl_int code;
    cl_program program = clLinkProgram(host->context, 0, NULL, NULL, unit_count, units, NULL, NULL, &code);
    host_check_build(host, program, code);
    while (unit_count)
        CHECK(clReleaseProgram(units[--unit_count]));
    while (header_count)
        CHECK(clReleaseProgram(headers[--header_count]));
    return program;
}

static void run_kernel(const struct host *host, cl_program program, const char *name)
{
    const char *has_flags = getenv("HOST_FLAGS");
    cl_mem buffers[] = {host_buffer_with(host, has_flags ? CL_MEM_WRITE_ONLY : 0, ITEMS * sizeof(int), 0),
                        host_buffer_with(host, has_flags ? CL_MEM_READ_ONLY : 0, 1000, 5),
                        host_buffer(host, 1000, 3), host_buffer(host, 200, 7)};
    const cl_uint count = sizeof buffers / sizeof *buffers;
    const cl_int zero = 0;
    cl_kernel kernel = host_kernel(program, name);
    for (cl_uint i = 0; i < count; i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    CHECK(clSetKernelArg(kernel, count, SCRATCH_BYTES, NULL));
    CHECK(clSetKernelArg(kernel, count + 1, sizeof zero, &zero));
    const size_t items = ITEMS, group = GROUP;
    CHECK(clEnqueueNDRangeKernel(host->queue, kernel, 1, NULL, &items, &group, 0, 0, 0)); /* @launch */
    printf("%s %016" PRIx64, name, host_hash(host, buffers[0]));
    printf(" %016" PRIx64 "\n", host_hash(host, buffers[1]));
    fflush(stdout);
    CHECK(clReleaseKernel(kernel));
    for (cl_uint i = 0; i < count; i++)
        CHECK(clReleaseMemObject(buffers[i]));
}

int main(int count, char **arguments)
{
    if (count < 3) {
        fputs("usage: run_kernels OPTIONS FILE...\n", stderr);
        return EXIT_FAILURE;
    }
    struct host host = host_open();
    cl_program program = count > 3 ? compile_and_link(&host, arguments[1], arguments + 2, count - 2)
                                   : load(&host, arguments[2]);
    if (count == 3)
        host_check_build(&host, program, clBuildProgram(program, 0, NULL, arguments[1], NULL, NULL));

    static char names[1 << 16];
    CHECK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    char *rest = names;
    for (const char *name; (name = strsep(&rest, ";"));)
        if (strncmp(name, "test_", strlen("test_")) == 0)
            run_kernel(&host, program, name);
    CHECK(clReleaseProgram(program));
    host_close(&host);
    return EXIT_SUCCESS;
}
