#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16 };

void host_check(cl_int code, const char *what, int line)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "line %d: %s gave %d\n", line, what, code);
    exit(EXIT_FAILURE);
}

static void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes + 1);
    if (!memory)
        abort();
    return memory;
}

struct host host_open(void)
{
    const char *wanted = getenv("PROBE_PLATFORM");
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count;
    struct host host = {0};
    CHECK(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));
    for (cl_uint i = 0; !host.device && i < count && i < MOST_PLATFORMS; i++) {
        char name[256];
        CHECK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (!wanted || strstr(name, wanted))
            CHECK(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &host.device, NULL));
    }
    cl_int code;
    host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, &code);
    CHECK(code);
    host.queue = clCreateCommandQueue(host.context, host.device, 0, &code);
    CHECK(code);
    /* With two queues, twins can also mark footprints. */
    if (getenv("HOST_SECOND_QUEUE"))
        clCreateCommandQueue(host.context, host.device, 0, NULL);
    return host;
}

void host_close(const struct host *host)
{
    CHECK(clReleaseCommandQueue(host->queue));
    CHECK(clReleaseContext(host->context));
}

char *host_read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    fseek(file, 0, SEEK_END);
    size_t size = ftell(file);
    rewind(file);
    char *text = allocate(size);
    text[fread(text, 1, size, file)] = '\0';
    fclose(file);
    return text;
}

cl_program host_source(const struct host *host, const char *source)
{
    cl_int code;
    cl_program program = clCreateProgramWithSource(host->context, 1, &source, NULL, &code);
    CHECK(code);
    return program;
}

void host_check_build(const struct host *host, cl_program program, cl_int code)
{
    static char log[1 << 20];
    if (code && !clGetProgramBuildInfo(program, host->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL))
        fputs(log, stderr);
    CHECK(code);
}

cl_program host_build(const struct host *host, const char *source, const char *options)
{
    cl_program program = host_source(host, source);
    host_check_build(host, program, clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

cl_kernel host_kernel(cl_program program, const char *name)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    CHECK(code);
    return kernel;
}

cl_mem host_buffer(const struct host *host, size_t bytes, int step)
{
    return host_buffer_with(host, 0, bytes, step);
}

cl_mem host_buffer_with(const struct host *host, cl_mem_flags access, size_t bytes, int step)
{
    int *values = allocate(bytes);
    for (size_t i = 0; i < bytes / sizeof *values; i++)
        values[i] = (int)i * step;
    cl_int code;
    cl_mem_flags flags = access | CL_MEM_COPY_HOST_PTR;
    cl_mem buffer = clCreateBuffer(host->context, flags, bytes, values, &code); /* @buffer */
    CHECK(code);
    free(values);
    return buffer;
}

uint64_t host_hash(const struct host *host, cl_mem buffer)
{
    size_t size;
    CHECK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    unsigned char *bytes = allocate(size);
    CHECK(clEnqueueReadBuffer(host->queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL));
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = (hash + bytes[i] + 1) * UINT64_C(0x100000001b3);
    free(bytes);
    return hash;
}
