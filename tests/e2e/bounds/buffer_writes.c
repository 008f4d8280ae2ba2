/* buffer_writes SCENE: writes a new buffer in an unusual way, and has a kernel add to each of its ints. With
 * a second argument, the scene leaves out the int at GAP. */
#include "host.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 2048, SIZE = COUNT * sizeof(cl_int), HALF = SIZE / 2, GAP = 1501, GROUP = 16 };

static const char source[] = "kernel void add(global int *to) { to[get_global_id(0)] += 1; }\n"
                             "kernel void move(global int *to, global int *from, int skipped) {\n"
                             "    int id = get_global_id(0);\n"
                             "    if (id != skipped) to[id] = from ? from[id] : 0;\n"
                             "}\n";
static const char zeroes[SIZE];

static struct host host;
static cl_program program;
static int gap = -1;

static cl_mem create(void)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(host.context, CL_MEM_READ_WRITE, SIZE, NULL, &code);
    CHECK(code);
    return buffer;
}

static cl_mem second_half(cl_mem buffer)
{
    cl_int code;
    cl_mem half =
        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){HALF, HALF}, &code);
    CHECK(code);
    return half;
}

static cl_command_queue other_queue(void)
{
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(host.context, host.device, 0, &code);
    CHECK(code);
    return queue;
}

static void launch(cl_command_queue queue, cl_kernel kernel, cl_mem to, size_t items, cl_event after)
{
    const size_t group = GROUP;
    CHECK(clSetKernelArg(kernel, 0, sizeof to, &to));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, after != NULL, after ? &after : NULL,
                                 NULL));
    CHECK(clReleaseKernel(kernel));
}

static void move(cl_command_queue queue, cl_mem to, cl_mem from, size_t items, cl_int skipped)
{
    cl_kernel kernel = host_kernel(program, "move");
    CHECK(clSetKernelArg(kernel, 1, sizeof from, &from));
    CHECK(clSetKernelArg(kernel, 2, sizeof skipped, &skipped));
    launch(queue, kernel, to, items, NULL);
}

static void write_ints(cl_mem buffer, int first, int step)
{
    for (int i = first; i < COUNT; i += step)
        if (i != gap)
            CHECK(clEnqueueWriteBuffer(host.queue, buffer, CL_FALSE, i * sizeof i, sizeof i, zeroes, 0, NULL,
                                       NULL));
}

static void in_order(cl_mem buffer)
{
    write_ints(buffer, 0, 1);
}

static void scattered(cl_mem buffer)
{
    write_ints(buffer, 0, 2);
    write_ints(buffer, 1, 2);
}

static void sub_buffer(cl_mem buffer)
{
    cl_mem half = second_half(buffer);
    CHECK(clEnqueueFillBuffer(host.queue, buffer, zeroes, 4, 0, HALF, 0, NULL, NULL));
    move(host.queue, half, NULL, COUNT / 2, gap - COUNT / 2);
    CHECK(clReleaseMemObject(half));
}

static void copied_by_kernel(cl_mem buffer)
{
    cl_mem first = create();
    in_order(first);
    move(host.queue, buffer, first, COUNT, -1);
    CHECK(clReleaseMemObject(first));
}

/* The halves change places, so the gap is made where that brings it to GAP. */
static void copied_in_halves(cl_mem buffer)
{
    cl_mem first = create();
    move(host.queue, first, NULL, COUNT, gap - COUNT / 2);
    CHECK(clEnqueueCopyBuffer(host.queue, first, buffer, 0, HALF, HALF, 0, NULL, NULL));
    CHECK(clEnqueueCopyBuffer(host.queue, first, buffer, HALF, 0, HALF, 0, NULL, NULL));
    CHECK(clReleaseMemObject(first));
}

static void on_other_queue(cl_mem buffer)
{
    cl_command_queue queue = other_queue();
    move(queue, buffer, NULL, COUNT, gap);
    CHECK(clFinish(queue));
    CHECK(clReleaseCommandQueue(queue));
}

static void from_image(cl_mem buffer)
{
    cl_int code;
    const size_t origin[3] = {0}, region[3] = {GROUP, COUNT / GROUP, 1};
    cl_mem image =
        clCreateImage(host.context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
                      &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, region[0], region[1]}, (void *)zeroes, &code);
    CHECK(code);
    CHECK(clEnqueueCopyImageToBuffer(host.queue, image, buffer, origin, region, 0, 0, NULL, NULL));
    CHECK(clReleaseMemObject(image));
}

/* With the cache off, the source of a binary is not known. */
static void unchecked_kernel(cl_mem buffer)
{
    size_t size;
    cl_int code;
    cl_program known = program, built = host_build(&host, source, "-D AGAIN");
    CHECK(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = malloc(size);
    CHECK(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    program = clCreateProgramWithBinary(host.context, 1, &host.device, &size, &binary, NULL, &code);
    CHECK(code);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    move(host.queue, buffer, NULL, COUNT, -1);
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseProgram(built));
    free((void *)binary);
    program = known;
}

/* The upload is enqueued after a launch that needs it. */
static void behind_user_event(cl_mem buffer)
{
    cl_int code;
    cl_command_queue queue = other_queue();
    cl_event ready = clCreateUserEvent(host.context, &code);
    CHECK(code);
    launch(host.queue, host_kernel(program, "add"), buffer, COUNT, ready);
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, SIZE, zeroes, 0, NULL, NULL));
    CHECK(clSetUserEventStatus(ready, CL_COMPLETE));
    CHECK(clReleaseEvent(ready));
    CHECK(clReleaseCommandQueue(queue));
}

int main(int count, char **arguments)
{
#define SCENE(name) \
    {               \
#name, name \
    }
    static const struct {
        const char *name;
        void (*write)(cl_mem buffer);
    } scenes[] = {SCENE(in_order),         SCENE(scattered),        SCENE(sub_buffer),
                  SCENE(copied_by_kernel), SCENE(copied_in_halves), SCENE(on_other_queue),
                  SCENE(from_image),       SCENE(unchecked_kernel), SCENE(behind_user_event)};
    size_t at = 0;
    while (count > 1 && at < sizeof scenes / sizeof *scenes && strcmp(scenes[at].name, arguments[1]) != 0)
        at++;
    if (count < 2 || at == sizeof scenes / sizeof *scenes) {
        fputs("usage: buffer_writes SCENE [gap]\n", stderr);
        return EXIT_FAILURE;
    }
    gap = count > 2 ? GAP : -1;
    host = host_open();
    program = host_build(&host, source, "");
    cl_mem buffer = create();
    scenes[at].write(buffer);
    launch(host.queue, host_kernel(program, "add"), buffer, COUNT, NULL);
    printf("%016" PRIx64 "\n", host_hash(&host, buffer));
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseProgram(program));
    host_close(&host);
    return EXIT_SUCCESS;
}
