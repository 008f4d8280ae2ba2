/* A loop makes one object in each round and never releases it.
 *
 * buffers, events, queues: small ones, by the hundred.
 * bytes:    buffers of 8 MiB, 320 MiB in all, which a small device runs out of.
 * contexts: each context is released, but a buffer that was not keeps it alive. */
#include "probe.h"

static void use(cl_mem buffer)
{
    float zero = 0;
    CHECK(clEnqueueWriteBuffer(probe.queue, buffer, CL_TRUE, 0, sizeof zero, &zero, 0, 0, 0)); /* @symptom */
}

static void make_buffer(size_t size)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(probe.context, CL_MEM_READ_WRITE, size, NULL, &code); /* @buffers */
    probe_check(code, "clCreateBuffer");
    use(buffer);
    if (probe.fixed)
        CHECK(clReleaseMemObject(buffer));
}

static void make_queue(void)
{
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(probe.context, probe.device, 0, &code); /* @queues */
    probe_check(code, "clCreateCommandQueue");
    if (probe.fixed)
        CHECK(clReleaseCommandQueue(queue));
}

static void make_context(void)
{
    cl_int code;
    cl_context context = clCreateContext(NULL, 1, &probe.device, NULL, NULL, &code);
    probe_check(code, "clCreateContext");
    cl_mem child = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, &code); /* @contexts */
    probe_check(code, "clCreateBuffer");
    if (probe.fixed)
        CHECK(clReleaseMemObject(child));
    CHECK(clReleaseContext(context));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "buffers events queues bytes contexts");
    cl_kernel kernel = probe_stock_kernel("idle");
    int rounds = probe_is("contexts") ? 6 : probe_is("bytes") ? 40 : probe_is("queues") ? 80 : 400;
    for (int round = 0; round < rounds; round++) {
        if (probe_is("buffers") || probe_is("bytes"))
            make_buffer(probe_is("bytes") ? 8 << 20 : 64);
        if (probe_is("queues"))
            make_queue();
        if (probe_is("contexts"))
            make_context();

        cl_event done;
        CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, &done)); /* @events */
        CHECK(clFinish(probe.queue));
        if (probe.fixed || !probe_is("events"))
            CHECK(clReleaseEvent(done));
    }
    return probe_end();
}
