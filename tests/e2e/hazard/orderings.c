/* An upload on one queue, then a change of its source and a download on another queue. The corrected mode
 * puts the variant's kind of wait in between; the other does something like it that does not wait. */
#include "tests/programs/helper.h"

#include <sched.h>
#include <semaphore.h>
#include <string.h>

enum { SIZE = 256, MANY = 100 };

static char source[SIZE], result[SIZE];
static cl_command_queue first;
static cl_mem data, other;
static cl_event uploaded;
static sem_t told;

/* The event of a command that comes after the upload, or in the faulty mode of one that does not. */
static cl_event next_command(void)
{
    cl_event event;
    CHECK(clEnqueueFillBuffer(probe.fixed ? first : probe.queue, other, "", 1, 0, SIZE, 0, NULL, &event));
    CHECK(clFlush(probe.fixed ? first : probe.queue));
    return event;
}

static void wait_for_last_of_many(void)
{
    cl_event events[MANY];
    for (int i = 0; i < MANY - 1; i++)
        CHECK(clEnqueueMarkerWithWaitList(probe.queue, 0, NULL, &events[i]));
    events[MANY - 1] = next_command();
    CHECK(clWaitForEvents(MANY, events));
}

static void poll_status(void)
{
    cl_event event = next_command();
    for (cl_int status = CL_QUEUED; status > CL_RUNNING; sched_yield())
        CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
}

static void poll_time(void)
{
    cl_event event = next_command();
    cl_ulong time;
    while (clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL) != CL_SUCCESS)
        helper_sleep(0.01);
}

static void on_event(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)status, (void)unused;
    sem_post(&told);
}

static void await_callback(void)
{
    CHECK(clSetEventCallback(next_command(), CL_COMPLETE, on_event, NULL));
    sem_wait(&told);
}

static void on_destruction(cl_mem memory, void *unused)
{
    (void)memory, (void)unused;
    sem_post(&told);
}

static void await_destructor(void)
{
    cl_mem scratch = clCreateBuffer(probe.context, CL_MEM_READ_WRITE, SIZE, NULL, NULL);
    CHECK(clEnqueueFillBuffer(first, scratch, "", 1, 0, SIZE, 0, NULL, NULL));
    if (probe.fixed)
        CHECK(clSetMemObjectDestructorCallback(scratch, on_destruction, NULL));
    CHECK(clReleaseMemObject(scratch));
    CHECK(clFlush(first));
    if (probe.fixed)
        sem_wait(&told);
}

static void *finish(void *queue)
{
    CHECK(clFinish(queue));
    return NULL;
}

static void finish_on_other_thread(void)
{
    pthread_join(probe_thread(finish, probe.fixed ? first : probe.queue), NULL);
}

static void write_and_block(void)
{
    CHECK(clEnqueueWriteBuffer(first, other, probe.fixed, 0, 1, "", 0, NULL, NULL));
}

static void finish_third_queue(void)
{
    cl_command_queue third = helper_queue(0);
    CHECK(probe.fixed ? clEnqueueWaitForEvents(third, 1, &uploaded) : clEnqueueBarrier(third));
    CHECK(clFinish(third));
}

static void post(void *unused)
{
    (void)unused;
    sem_post(&told);
}

static void await_native_kernel(void)
{
    if (!probe.fixed)
        return;
    CHECK(clEnqueueNativeKernel(first, post, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
    CHECK(clFlush(first));
    sem_wait(&told);
}

static void *extension(const char *name)
{
    cl_platform_id platform;
    CHECK(clGetDeviceInfo(probe.device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    return clGetExtensionFunctionAddressForPlatform(platform, name);
}

static void wait_through_unknown_command(void)
{
    cl_int (*paint)(cl_command_queue, cl_mem, size_t, size_t, double, cl_uint, const cl_event *, cl_event *,
                    cl_int *, cl_int) = extension("clEnqueuePaintMOCK");
    cl_event painted;
    if (!probe.fixed)
        return;
    CHECK(paint(helper_queue(0), other, 0, 1, 1, 1, &uploaded, &painted, &(cl_int){0}, 1));
    CHECK(clWaitForEvents(1, &painted));
}

static void wait_through_command_buffer(void)
{
    void *(*create)(cl_uint, const cl_command_queue *, const void *, cl_int *) =
        extension("clCreateCommandBufferKHR");
    cl_int (*enqueue)(cl_uint, cl_command_queue *, void *, cl_uint, const cl_event *, cl_event *) =
        extension("clEnqueueCommandBufferKHR");
    void *recording = create(1, &probe.queue, NULL, NULL);
    CHECK(enqueue(0, NULL, recording, probe.fixed, probe.fixed ? &uploaded : NULL, NULL));
    CHECK(clFinish(probe.queue));
}

static void free_and_block(void)
{
    void *(*allocate)(cl_context, cl_device_id, const void *, size_t, cl_uint, cl_int *) =
        extension("clDeviceMemAllocINTEL");
    cl_int (*copy)(cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint, const cl_event *,
                   cl_event *) = extension("clEnqueueMemcpyINTEL");
    cl_int (*blocking_free)(cl_context, void *) = extension("clMemBlockingFreeINTEL");
    void *memory = allocate(probe.context, probe.device, NULL, SIZE, 0, NULL);
    CHECK(copy(first, CL_FALSE, memory, "", 1, 0, NULL, NULL));
    if (probe.fixed)
        CHECK(blocking_free(probe.context, memory));
}

/* The new event is likely to get the handle of the old. */
static void wait_for_reused_handle(void)
{
    CHECK(clReleaseEvent(uploaded));
    uploaded = next_command();
    CHECK(clWaitForEvents(1, &uploaded));
}

static const struct {
    const char *variant;
    void (*wait)(void);
} waits[] = {{"many-events", wait_for_last_of_many},
             {"status", poll_status},
             {"profiling", poll_time},
             {"callback", await_callback},
             {"destructor", await_destructor},
             {"thread", finish_on_other_thread},
             {"blocking", write_and_block},
             {"third-queue", finish_third_queue},
             {"native", await_native_kernel},
             {"unknown", wait_through_unknown_command},
             {"command-buffer", wait_through_command_buffer},
             {"blocking-free", free_and_block},
             {"reused-handle", wait_for_reused_handle}};

int main(int argc, char **argv)
{
    probe_start(argc, argv,
                "many-events status profiling callback destructor thread blocking third-queue native "
                "unknown command-buffer blocking-free reused-handle");
    sem_init(&told, 0, 0);
    cl_command_queue_properties properties = probe_is("profiling") ? CL_QUEUE_PROFILING_ENABLE : 0;
    cl_command_queue plain = probe.queue;
    first = helper_queue(properties);
    probe.queue = helper_queue(properties);
    data = probe_buffer(SIZE);
    other = probe_buffer(SIZE);

    CHECK(clEnqueueWriteBuffer(first, data, CL_FALSE, 0, SIZE, source, 0, NULL, &uploaded)); /* @upload */
    CHECK(clFlush(first));
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++)
        if (probe_is(waits[i].variant))
            waits[i].wait();
    memset(source, 1, SIZE);
    CHECK(clEnqueueReadBuffer(probe.queue, data, CL_TRUE, 0, SIZE, result, 0, NULL, NULL)); /* @download */
    probe.queue = plain;
    return helper_end();
}
