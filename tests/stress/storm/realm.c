#include "storm.h"

cl_command_queue realm_queue(const struct realm *realm, bool in_order)
{
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(
        realm->context, probe.device, in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &code);
    probe_check(code, "clCreateCommandQueue");
    return queue;
}

cl_kernel realm_kernel(const struct realm *realm)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(realm->program, "tally", &code);
    probe_check(code, "clCreateKernel");
    return kernel;
}

cl_mem realm_buffer(const struct realm *realm)
{
    cl_int code, zero = 0;
    cl_mem buffer = clCreateBuffer(realm->context, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, &code);
    probe_check(code, "clCreateBuffer");
    return buffer;
}

bool realm_open(struct realm *realm)
{
    const char *source = "kernel void tally(global int *data, int count)\n"
                         "{\n"
                         "    atomic_inc(data + ((long)count << 41));\n"
                         "}\n";
    cl_int code;
    *realm = (struct realm){.context = clCreateContext(NULL, 1, &probe.device, NULL, NULL, &code)};
    storm_expect(code, "clCreateContext");
    if (!realm->context)
        return false;
    pthread_mutex_init(&realm->lock, NULL);
    realm->program = clCreateProgramWithSource(realm->context, 1, &source, NULL, &code);
    probe_check(code, "clCreateProgramWithSource");
    CHECK(clBuildProgram(realm->program, 1, &probe.device, NULL, NULL, NULL));
    realm->common_queue = realm_queue(realm, true);
    realm->callback_queue = realm_queue(realm, true);
    realm->tally = realm_buffer(realm);
    return true;
}

long realm_close(struct realm *realm)
{
    cl_int tally = 0;
    EXPECT(clFinish(realm->callback_queue));
    EXPECT(clEnqueueReadBuffer(realm->common_queue, realm->tally, CL_TRUE, 0, sizeof tally, &tally, 0, NULL,
                               NULL));
    if (realm->offered_event)
        EXPECT(clReleaseEvent(realm->offered_event));
    if (realm->offered_buffer)
        EXPECT(clReleaseMemObject(realm->offered_buffer));
    /* The context goes first, and lives on through its children. */
    EXPECT(clReleaseContext(realm->context));
    EXPECT(clReleaseCommandQueue(realm->common_queue));
    EXPECT(clReleaseCommandQueue(realm->callback_queue));
    EXPECT(clReleaseMemObject(realm->tally));
    EXPECT(clReleaseProgram(realm->program));
    pthread_mutex_destroy(&realm->lock);
    return tally;
}
