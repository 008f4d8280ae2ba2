/* Two commands touch the same memory, and the second does not wait for the first. The corrected mode gives it
 * the first one's event.
 *
 * queues:       an upload on one queue, and a download on another.
 * out-of-order: the same, on one queue that keeps no order.
 * threads:      the same, from two threads. Joining a thread does not finish its commands.
 * kernel:       one kernel's output is the input of a kernel on another queue.
 * sub-buffers:  two sub-buffers that overlap are filled.
 * image:        a buffer is filled while an image that was made from it is read.
 * svm:          an SVM allocation is filled while it is copied.
 * rectangles:   two tiles of one array share a column.
 * map:          a buffer is mapped while its upload may still run.
 * unmap:        a buffer is read while its unmap may still be uploading it.
 * staging:      an array of the host is uploaded while a download may still be filling it. */
#include "probe.h"

#include <string.h>

enum { SIZE = 8192, PITCH = 64 };

static char source[SIZE], result[SIZE];
static const cl_int one = 1;
static cl_command_queue first, second;
static cl_mem data;
static cl_event done;
static cl_int code;

#define AFTER_FIRST probe.fixed, probe.fixed ? &done : NULL, NULL

static void *upload(void *unused)
{
    CHECK(clEnqueueWriteBuffer(first, data, CL_FALSE, 0, SIZE / 2, source, 0, NULL, &done)); /* @upload */
    CHECK(clFlush(first));
    return unused;
}

static void transfers(void)
{
    if (probe_is("threads"))
        pthread_join(probe_thread(upload, NULL), NULL);
    else
        upload(NULL);
    CHECK(clEnqueueReadBuffer(second, data, CL_TRUE, 1000, 5000, result, AFTER_FIRST)); /* @download */
}

static void kernels(void)
{
    cl_kernel copy = probe_stock_kernel("copy");
    cl_mem in = probe_buffer(SIZE), out = probe_buffer(SIZE);
    size_t items = SIZE / sizeof(float);
    CHECK(clSetKernelArg(copy, 0, sizeof in, &in));
    CHECK(clSetKernelArg(copy, 1, sizeof data, &data));
    CHECK(clEnqueueNDRangeKernel(first, copy, 1, NULL, &items, NULL, 0, NULL, &done)); /* @produce */
    CHECK(clFlush(first));
    CHECK(clSetKernelArg(copy, 0, sizeof data, &data));
    CHECK(clSetKernelArg(copy, 1, sizeof out, &out));
    CHECK(clEnqueueNDRangeKernel(second, copy, 1, NULL, &items, NULL, AFTER_FIRST)); /* @consume */
}

static cl_mem part_of_data(size_t offset, size_t size)
{
    cl_buffer_region region = {offset, size};
    cl_mem part = clCreateSubBuffer(data, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    probe_check(code, "clCreateSubBuffer");
    return part;
}

static void sub_buffers(void)
{
    cl_mem low = part_of_data(0, 4100), high = part_of_data(4096, 4096);
    CHECK(clEnqueueFillBuffer(first, low, &one, sizeof one, 0, 4100, 0, NULL, &done)); /* @low */
    CHECK(clFlush(first));
    CHECK(clEnqueueFillBuffer(second, high, &one, sizeof one, 0, 4096, AFTER_FIRST)); /* @high */
    CHECK(clFinish(second));
    CHECK(clReleaseMemObject(low));
    CHECK(clReleaseMemObject(high));
}

static void image(void)
{
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, SIZE / 4, .buffer = data};
    cl_mem view = clCreateImage(probe.context, 0, &format, &shape, NULL, &code);
    probe_check(code, "clCreateImage");
    size_t origin[3] = {100}, region[3] = {50, 1, 1};
    upload(NULL);
    CHECK(clEnqueueReadImage(second, view, CL_TRUE, origin, region, 0, 0, result, AFTER_FIRST)); /* @image */
    CHECK(clReleaseMemObject(view));
}

static void svm(void)
{
    char *shared = clSVMAlloc(probe.context, CL_MEM_READ_WRITE, SIZE, 0);
    probe_check(shared ? CL_SUCCESS : CL_INVALID_OPERATION, "clSVMAlloc");
    CHECK(clEnqueueSVMMemFill(first, shared, &one, sizeof one, 2000, 0, NULL, &done)); /* @svm-fill */
    CHECK(clFlush(first));
    CHECK(clEnqueueSVMMemcpy(second, CL_TRUE, result, shared + 1200, 3000, AFTER_FIRST)); /* @svm-copy */
    CHECK(clFinish(first));
    clSVMFree(probe.context, shared);
}

static void rectangles(void)
{
    cl_mem tile = probe_buffer(SIZE);
    size_t corner[3] = {0}, left[3] = {0, 2}, right[3] = {31, 5}, region[3] = {32, 10, 1};
    CHECK(clEnqueueCopyBufferRect(first, tile, data, corner, left, region, 0, 0, PITCH, 0, /* @left */
                                  0, NULL, &done));
    CHECK(clFlush(first));
    CHECK(clEnqueueCopyBufferRect(second, tile, data, corner, right, region, 0, 0, PITCH, 0, /* @right */
                                  AFTER_FIRST));
}

static void map(void)
{
    upload(NULL);
    void *view =
        clEnqueueMapBuffer(second, data, CL_TRUE, CL_MAP_READ, 64, 128, AFTER_FIRST, &code); /* @map */
    probe_check(code, "clEnqueueMapBuffer");
    CHECK(clEnqueueUnmapMemObject(second, data, view, 0, NULL, NULL));
}

static void unmap(void)
{
    void *view = clEnqueueMapBuffer(first, data, CL_TRUE, CL_MAP_WRITE, 64, 128, 0, NULL, NULL, &code);
    probe_check(code, "clEnqueueMapBuffer");
    memset(view, 1, 128);
    CHECK(clEnqueueUnmapMemObject(first, data, view, 0, NULL, &done)); /* @unmap */
    CHECK(clFlush(first));
    CHECK(clEnqueueReadBuffer(second, data, CL_TRUE, 0, SIZE, result, AFTER_FIRST)); /* @after-unmap */
}

static void staging(void)
{
    cl_mem other = probe_buffer(SIZE);
    CHECK(clEnqueueReadBuffer(first, data, CL_FALSE, 0, SIZE, result, 0, NULL, &done)); /* @stage */
    CHECK(clFlush(first));
    CHECK(clEnqueueWriteBuffer(second, other, CL_FALSE, 0, 3000, result, AFTER_FIRST)); /* @forward */
}

int main(int argc, char **argv)
{
    probe_start(argc, argv,
                "queues out-of-order threads kernel sub-buffers image svm rectangles map unmap staging");
    bool one_queue = probe_is("out-of-order");
    first = clCreateCommandQueue(probe.context, probe.device,
                                 one_queue ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, &code);
    probe_check(code, "clCreateCommandQueue");
    second = one_queue ? first : probe.queue;
    data = probe_buffer(SIZE);

    static const struct {
        const char *variant;
        void (*run)(void);
    } variants[] = {{"queues", transfers}, {"out-of-order", transfers},  {"threads", transfers},
                    {"kernel", kernels},   {"sub-buffers", sub_buffers}, {"image", image},
                    {"svm", svm},          {"rectangles", rectangles},   {"map", map},
                    {"unmap", unmap},      {"staging", staging}};
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
        if (probe_is(variants[i].variant))
            variants[i].run();

    CHECK(clFinish(first));
    CHECK(clReleaseEvent(done));
    CHECK(clReleaseCommandQueue(first));
    return probe_end();
}
