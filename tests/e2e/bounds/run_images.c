/* run_images FILE FAR: runs one work-item of each kernel of kernels/images.cl, and prints what it wrote. With
 * FAR 1, each tagged access is outside its image, and with 0 none is. */
#include "host.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 8, HEIGHT = 4, DEPTH = 2, FLOATS = 4 * WIDTH * HEIGHT * DEPTH, FIRST_IMAGE = 4 };

static const struct {
    cl_mem_object_type type;
    size_t region[3];
} shapes[] = {{CL_MEM_OBJECT_IMAGE1D, {WIDTH, 1, 1}},
              {CL_MEM_OBJECT_IMAGE2D, {WIDTH, HEIGHT, 1}},
              {CL_MEM_OBJECT_IMAGE3D, {WIDTH, HEIGHT, DEPTH}},
              {CL_MEM_OBJECT_IMAGE1D_ARRAY, {WIDTH, DEPTH, 1}},
              {CL_MEM_OBJECT_IMAGE2D_ARRAY, {WIDTH, HEIGHT, DEPTH}}};
enum { IMAGES = sizeof shapes / sizeof *shapes };

static cl_mem make_image(const struct host *host, unsigned index)
{
    float pixels[FLOATS];
    for (int i = 0; i < FLOATS; i++)
        pixels[i] = (float)i;
    cl_image_desc shape = {shapes[index].type, WIDTH, HEIGHT, DEPTH, DEPTH};
    cl_int code;
    cl_mem image = clCreateImage(host->context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_FLOAT},
                                 &shape, pixels, &code);
    CHECK(code);
    return image;
}

static void print_image(const struct host *host, cl_mem image, unsigned index)
{
    float pixels[FLOATS] = {0};
    CHECK(clEnqueueReadImage(host->queue, image, CL_TRUE, (size_t[]){0, 0, 0}, shapes[index].region, 0, 0,
                             pixels, 0, NULL, NULL));
    double sum = 0;
    for (int i = 0; i < FLOATS; i++)
        sum += (i + 1.0) * pixels[i];
    printf(" %.1f", sum);
}

static void run_kernel(const struct host *host, cl_program program, const char *name, cl_int far)
{
    cl_kernel kernel = host_kernel(program, name);
    cl_mem out = host_buffer(host, sizeof(cl_float4), 0), images[IMAGES];
    cl_sampler samplers[2];
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    for (cl_uint i = 0; i < 2; i++) {
        cl_int code;
        samplers[i] = clCreateSampler(host->context, CL_FALSE, i ? CL_ADDRESS_CLAMP : CL_ADDRESS_NONE,
                                      CL_FILTER_NEAREST, &code);
        CHECK(code);
        CHECK(clSetKernelArg(kernel, 1 + i, sizeof(cl_sampler), &samplers[i]));
    }
    CHECK(clSetKernelArg(kernel, 3, sizeof far, &far));
    for (cl_uint i = 0; i < IMAGES; i++) {
        images[i] = make_image(host, i);
        CHECK(clSetKernelArg(kernel, FIRST_IMAGE + i, sizeof(cl_mem), &images[i]));
    }
    CHECK(clEnqueueTask(host->queue, kernel, 0, NULL, NULL));
    printf("%s %016llx", name, (unsigned long long)host_hash(host, out));
    for (cl_uint i = 0; i < IMAGES; i++) {
        print_image(host, images[i], i);
        CHECK(clReleaseMemObject(images[i]));
    }
    puts("");
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseMemObject(out));
    for (cl_uint i = 0; i < 2; i++)
        CHECK(clReleaseSampler(samplers[i]));
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: run_images FILE FAR\n", stderr);
        return EXIT_FAILURE;
    }
    struct host host = host_open();
    char *source = host_read_file(arguments[1]);
    cl_program program = host_build(&host, source, "");
    free(source);
    run_kernel(&host, program, "reads", *arguments[2] == '1');
    run_kernel(&host, program, "writes", *arguments[2] == '1');
    CHECK(clReleaseProgram(program));
    host_close(&host);
    return EXIT_SUCCESS;
}
