/* Prints what a healthy driver says and does, for the tests of the test driver. */
#include "helper.h"

#include <CL/cl_ext.h>

static const char source[] = "kernel void stage(global float *out, local float *tile, int index)\n"
                             "{\n"
                             "    volatile private float own[4];\n"
                             "    own[index % 5] = 1.0f;\n"
                             "    tile[index] = own[0];\n"
                             "    *out = tile[0];\n"
                             "}\n";

static cl_ulong local_bytes(cl_kernel kernel)
{
    cl_ulong bytes;
    CHECK(clGetKernelWorkGroupInfo(kernel, probe.device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, 0));
    return bytes;
}

static void local_memory(void)
{
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "stage");
    probe_print("unset", local_bytes(kernel));
    cl_mem out = probe_buffer(64);
    cl_int index = 16;
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 2, sizeof index, &index));
    CHECK(clSetKernelArg(kernel, 1, probe_limit(CL_DEVICE_LOCAL_MEM_SIZE), NULL));
    probe_print("full", local_bytes(kernel));
    helper_print("full_launch", clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));

    /* The device has lived through the refusal, and lives through an index one past the end. */
    CHECK(clSetKernelArg(kernel, 1, index * sizeof(float), NULL));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));
}

static void near_overruns(void)
{
    cl_mem out = probe_buffer(4096);
    helper_launch(probe.queue, helper_scatter(out, 1024), NULL, NULL);
    helper_launch(probe.queue, helper_scatter(out, 1024 + 600000), NULL, NULL);
}

static cl_int status_of(cl_event event)
{
    cl_int status;
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

static void statuses(void)
{
    cl_event gate = helper_user_event(), done;
    helper_launch(helper_queue(CL_QUEUE_PROFILING_ENABLE), helper_spinner(0.5), gate, &done);
    helper_print("gated", status_of(done));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (status_of(done) > CL_RUNNING)
        helper_sleep(0.001);
    helper_print("started", status_of(done));
    CHECK(clWaitForEvents(1, &done));
    helper_print("waited", status_of(done));

    cl_ulong start, end;
    CHECK(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CHECK(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    probe_print("took_time", end > start);
}

static void limits(void)
{
    probe_print("is_gpu", probe_limit(CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU);
    probe_print("memory", probe_limit(CL_DEVICE_GLOBAL_MEM_SIZE));
    probe_print("local_memory", probe_limit(CL_DEVICE_LOCAL_MEM_SIZE));
    probe_print("constant_memory", probe_limit(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE));
    probe_print("group_size", probe_limit(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    probe_print("time_limit", probe_limit(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "limits local-memory near-overruns statuses");
    if (probe_is("limits"))
        limits();
    if (probe_is("local-memory"))
        local_memory();
    if (probe_is("near-overruns"))
        near_overruns();
    if (probe_is("statuses"))
        statuses();
    return helper_end();
}
