/* The program does not leave a non-blocking transfer's memory alone until it knows that the transfer has
 * ended. Here each transfer happens to end in time, as on its author's machine, so the results are right.
 *
 * changed:    a staging array is filled again.
 * rectangle:  one element of a tile is changed.
 * freed:      the source of an upload is freed. A number gives its size.
 * freed-read: the destination of a download is freed. A number gives its size.
 * returned:   the destination is a local array of a function that returns.
 * unawaited:  nothing waits for a download.
 * host-ptr:   the memory under a CL_MEM_USE_HOST_PTR buffer is freed before the buffer's launch is waited
 * for. held:       the source is filled after the enqueue, while a user event holds the upload back. */
#include "probe.h"

#include <sched.h>
#include <string.h>

static size_t size = 2048;
static cl_command_queue queue;
static cl_mem data;

#define NO_EVENTS 0, NULL, NULL

/* Stands for the luck by which the mistake goes unnoticed: it sees a download arrive, and tells OpenCL
 * nothing. */
static void watch_arrive(const volatile char *byte)
{
    CHECK(probe.fixed ? clFinish(queue) : clFlush(queue));
    while (*byte)
        sched_yield();
}

static void let_it_end(void)
{
    static char last = 1;
    CHECK(clEnqueueReadBuffer(queue, data, CL_FALSE, 0, 1, &last, NO_EVENTS));
    watch_arrive(&last);
}

static void upload(bool frees)
{
    char *array = calloc(1, size);
    CHECK(clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, size, array, NO_EVENTS)); /* @upload */
    let_it_end();
    if (frees)
        free(array);
    else
        memset(array, 1, size);
    CHECK(clFinish(queue));
    if (!frees)
        free(array);
}

static void upload_tile(void)
{
    static char array[8][64];
    size_t corner[3] = {0}, region[3] = {16, 8, 1};
    CHECK(clEnqueueWriteBufferRect(queue, data, CL_FALSE, corner, corner, region, /* @tile */
                                   0, 0, 64, 0, array, NO_EVENTS));
    /* The bytes beside the tile are not the transfer's. */
    array[5][probe.fixed ? 16 : 15] = 1;
}

static void download_and_free(void)
{
    char *array = malloc(size);
    CHECK(clEnqueueReadBuffer(queue, data, CL_FALSE, 0, size, array, NO_EVENTS)); /* @download */
    let_it_end();
    free(array);
}

static void download_to_local(void)
{
    char array[256];
    CHECK(clEnqueueReadBuffer(queue, data, CL_FALSE, 0, 256, array, NO_EVENTS)); /* @local */
    let_it_end();
}

static int never_wait(void)
{
    static char array[256] = {1};
    CHECK(clEnqueueReadBuffer(queue, data, CL_FALSE, 0, 256, array, NO_EVENTS)); /* @never */
    watch_arrive(array);
    CHECK(clReleaseCommandQueue(queue));
    return 0;
}

static void lend(void)
{
    cl_kernel kernel = probe_stock_kernel("copy");
    char *array = calloc(1, size);
    cl_int code;
    cl_mem lent = clCreateBuffer(probe.context, CL_MEM_USE_HOST_PTR, size, array, &code); /* @lend */
    probe_check(code, "clCreateBuffer");
    CHECK(clSetKernelArg(kernel, 0, sizeof lent, &lent));
    CHECK(clSetKernelArg(kernel, 1, sizeof data, &data));
    CHECK(clEnqueueTask(queue, kernel, NO_EVENTS));
    CHECK(clFinish(queue));
    CHECK(clEnqueueTask(queue, kernel, NO_EVENTS)); /* @use */
    let_it_end();
    free(array);
    CHECK(clFinish(queue));
    CHECK(clReleaseMemObject(lent));
}

static void fill_late(void)
{
    static char array[256];
    cl_int code;
    cl_event ready = clCreateUserEvent(probe.context, &code);
    probe_check(code, "clCreateUserEvent");
    memset(array, probe.fixed, sizeof array);
    CHECK(clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, 256, array, 1, &ready, NULL)); /* @held */
    memset(array, 1, sizeof array);
    CHECK(clSetUserEventStatus(ready, CL_COMPLETE));
    CHECK(clReleaseEvent(ready));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "changed rectangle freed freed-read returned unawaited host-ptr held");
    size = probe.number ? (size_t)probe.number : size;
    queue = probe.queue;
    data = probe_buffer(size);
    probe_print("size", size);
    if (probe_is("unawaited"))
        return never_wait();
    if (probe_is("changed") || probe_is("freed"))
        upload(probe_is("freed"));
    if (probe_is("rectangle"))
        upload_tile();
    if (probe_is("freed-read"))
        download_and_free();
    if (probe_is("returned"))
        download_to_local();
    if (probe_is("host-ptr"))
        lend();
    if (probe_is("held"))
        fill_late();
    return probe_end();
}
