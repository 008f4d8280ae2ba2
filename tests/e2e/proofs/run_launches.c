/* run_launches FILE: makes a launch for each line of input, as launches.py writes them. A kernel takes
 * (global int *out, global const int *in, local int *tile, int n, int m). */
#include "host.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct request {
    char kernel[64];
    size_t global[2], local[2], offset[2];
    cl_int n, m;
    size_t out_bytes, in_bytes, tile_bytes, uploaded_bytes;
    int is_in_place, repeats, samples;
};

static bool read_request(struct request *one)
{
    return scanf("%63s %zu %zu %zu %zu %zu %d %d %zu %zu %zu %zu %d %d %d", one->kernel, &one->global[0],
                 &one->global[1], &one->local[0], &one->local[1], &one->offset[0], &one->n, &one->m,
                 &one->out_bytes, &one->in_bytes, &one->tile_bytes, &one->uploaded_bytes, &one->is_in_place,
                 &one->repeats, &one->samples) == 15;
}

static cl_mem upload_part(const struct host *host, size_t bytes, size_t uploaded)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(host->context, 0, bytes, NULL, &code);
    CHECK(code);
    void *zeros = calloc(1, bytes);
    if (uploaded)
        CHECK(clEnqueueWriteBuffer(host->queue, buffer, CL_TRUE, 0, uploaded < bytes ? uploaded : bytes,
                                   zeros, 0, NULL, NULL));
    free(zeros);
    return buffer;
}

/* Has the kernel "sample" branch on some elements, from the first to the last, a launch for each. */
static void sample(const struct host *host, cl_program program, cl_mem buffer, const struct request *request)
{
    cl_kernel kernel = host_kernel(program, "sample");
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    for (int i = 0; i < request->samples; i++) {
        cl_int at = (cl_int)(request->out_bytes / sizeof(cl_int) - 1) * i / (request->samples - 1);
        const size_t one = 1;
        CHECK(clSetKernelArg(kernel, 1, sizeof at, &at));
        CHECK(clEnqueueNDRangeKernel(host->queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
    }
    CHECK(clReleaseKernel(kernel));
}

/* In all launches but the last, n is 0. */
static void launch(const struct host *host, cl_program program, const struct request *request)
{
    cl_kernel kernel = host_kernel(program, request->kernel);
    cl_mem out = upload_part(host, request->out_bytes, request->uploaded_bytes);
    cl_mem in = host_buffer(host, request->in_bytes, 1);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), request->is_in_place ? &out : &in));
    CHECK(clSetKernelArg(kernel, 2, request->tile_bytes, NULL));
    CHECK(clSetKernelArg(kernel, 4, sizeof request->m, &request->m));
    const size_t *offset = request->offset;
    for (int left = request->repeats; left >= 0; left--) {
        CHECK(clSetKernelArg(kernel, 3, sizeof request->n, left ? &(cl_int){0} : &request->n));
        const size_t *global = request->global, *local = *request->local ? request->local : NULL;
        CHECK(clEnqueueNDRangeKernel(host->queue, kernel, 2, offset, global, local, 0, 0, 0)); /* @launch */
    }
    if (request->samples)
        sample(host, program, out, request);
    CHECK(clFinish(host->queue));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: run_launches FILE\n", stderr);
        return EXIT_FAILURE;
    }
    struct host host = host_open();
    char *source = host_read_file(arguments[1]);
    cl_program program = host_build(&host, source, "-w");
    free(source);
    for (struct request request = {0}; read_request(&request);)
        launch(&host, program, &request);
    CHECK(clReleaseProgram(program));
    host_close(&host);
    return EXIT_SUCCESS;
}
