#include "workload.h"

cl_command_queue shared_state_queue(const struct shared_state *shared, bool in_order)
{
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(
        shared->context, probe.device, in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &code);
    probe_check(code, "clCreateCommandQueue");
    return queue;
}

cl_kernel shared_state_kernel(const struct shared_state *shared)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(shared->program, "tally", &code);
    probe_check(code, "clCreateKernel");
    return kernel;
}

cl_mem shared_state_buffer(const struct shared_state *shared)
{
    cl_int code, zero = 0;
    cl_mem buffer = clCreateBuffer(shared->context, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, &code);
    probe_check(code, "clCreateBuffer");
    return buffer;
}

bool shared_state_open(struct shared_state *shared)
{
    const char *source = "kernel void tally(global int *data, int count)\n"
                         "{\n"
                         "    atomic_inc(data + ((long)count << 41));\n"
                         "}\n";
    cl_int code;
    *shared = (struct shared_state){.context = clCreateContext(NULL, 1, &probe.device, NULL, NULL, &code)};
    workload_expect(code, "clCreateContext");
    if (!shared->context)
        return false;
    pthread_mutex_init(&shared->lock, NULL);
    shared->program = clCreateProgramWithSource(shared->context, 1, &source, NULL, &code);
    probe_check(code, "clCreateProgramWithSource");
    CHECK(clBuildProgram(shared->program, 1, &probe.device, NULL, NULL, NULL));
    shared->common_queue = shared_state_queue(shared, true);
    shared->callback_queue = shared_state_queue(shared, true);
    shared->tally = shared_state_buffer(shared);
    return true;
}

long shared_state_close(struct shared_state *shared)
{
    cl_int tally = 0;
    EXPECT(clFinish(shared->callback_queue));
    EXPECT(clEnqueueReadBuffer(shared->common_queue, shared->tally, CL_TRUE, 0, sizeof tally, &tally, 0, NULL,
                               NULL));
    if (shared->offered_event)
        EXPECT(clReleaseEvent(shared->offered_event));
    if (shared->offered_buffer)
        EXPECT(clReleaseMemObject(shared->offered_buffer));
    /* The context goes first, and lives on through its children. */
    EXPECT(clReleaseContext(shared->context));
    EXPECT(clReleaseCommandQueue(shared->common_queue));
    EXPECT(clReleaseCommandQueue(shared->callback_queue));
    EXPECT(clReleaseMemObject(shared->tally));
    EXPECT(clReleaseProgram(shared->program));
    pthread_mutex_destroy(&shared->lock);
    return tally;
}
