/* One thread goes once through most kinds of object and call, and prints every result, the same on each
 * run. It makes two harmless mistakes, and unless "fixed" it ends by killing the device. */
#include "probe.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#define SHOW(call) show(#call, call)

enum { ELEMENTS = 256, BYTES = ELEMENTS * sizeof(cl_int) };

static const size_t all = ELEMENTS, group = 64;
static const char source[] = "kernel void add(global int *data, long offset, local int *spare)\n"
                             "{\n"
                             "    spare[get_local_id(0)] = get_global_id(0);\n"
                             "    data[offset + get_global_id(0)] += spare[get_local_id(0)];\n"
                             "}\n";
static cl_kernel kernel;
static cl_mem data;
static atomic_int callbacks;

static void show(const char *call, long result)
{
    printf("%.40s: %ld\n", call, result);
}

static void show_sum(void)
{
    cl_int values[ELEMENTS] = {0};
    long sum = 0;
    SHOW(clEnqueueReadBuffer(probe.queue, data, CL_TRUE, 0, BYTES, values, 0, NULL, NULL));
    for (int i = 0; i < ELEMENTS; i++)
        sum += values[i];
    SHOW(sum);
}

static void set_arguments(cl_mem buffer, cl_long offset)
{
    errno = EDOM;
    int results = clSetKernelArg(kernel, 0, sizeof buffer, &buffer) |
                  clSetKernelArg(kernel, 1, sizeof offset, &offset) |
                  clSetKernelArg(kernel, 2, group * sizeof(cl_int), NULL);
    SHOW(errno);
    SHOW(results);
}

static void add(cl_command_queue queue, cl_mem buffer, cl_event after, cl_event *done)
{
    set_arguments(buffer, 0);
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &all, &group, !!after, after ? &after : NULL, done));
}

static void on_complete(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)unused;
    callbacks += 1 + status;
}

static void on_destroyed(cl_mem buffer, void *unused)
{
    (void)buffer, (void)unused;
    callbacks++;
}

/* Both queues are busy at once, behind a user event. */
static void use_two_queues(void)
{
    cl_event first, second, blocker = clCreateUserEvent(probe.context, NULL);
    cl_command_queue other = clCreateCommandQueue(probe.context, probe.device, 0, NULL);
    add(other, data, blocker, &first);
    add(probe.queue, data, first, &second);
    SHOW(clSetEventCallback(second, CL_COMPLETE, on_complete, NULL));
    SHOW(clReleaseEvent(first));
    SHOW(clSetUserEventStatus(blocker, CL_COMPLETE));
    SHOW(clReleaseCommandQueue(other));
    SHOW(clWaitForEvents(1, &second));
    SHOW(clReleaseEvent(second));
    SHOW(clReleaseEvent(blocker));
    show_sum();
}

static void use_memory(void)
{
    cl_int code, pattern = 3;
    cl_mem whole = clCreateBuffer(probe.context, CL_MEM_READ_WRITE, 2 * BYTES, NULL, NULL);
    cl_mem part =
        clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){BYTES, BYTES}, NULL);
    SHOW(clSetMemObjectDestructorCallback(whole, on_destroyed, NULL));
    SHOW(clEnqueueFillBuffer(probe.queue, whole, &pattern, sizeof pattern, 0, 2 * BYTES, 0, NULL, NULL));
    add(probe.queue, part, NULL, NULL);
    SHOW(clEnqueueCopyBuffer(probe.queue, whole, data, BYTES, 0, BYTES, 0, NULL, NULL));
    cl_int *mapped =
        clEnqueueMapBuffer(probe.queue, data, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, &code);
    probe_check(code, "clEnqueueMapBuffer");
    mapped[0] = 1000;
    SHOW(clEnqueueUnmapMemObject(probe.queue, data, mapped, 0, NULL, NULL));
    SHOW(clReleaseMemObject(part));
    SHOW(clReleaseMemObject(whole));
    SHOW(probe_image(CL_MEM_READ_ONLY, 4, 4) != NULL);
    show_sum();
}

/* clblame adds a build option, which must stay out of sight. */
static void ask_and_err(cl_program program)
{
    char text[256] = "";
    cl_int code;
    SHOW(clGetProgramBuildInfo(program, probe.device, CL_PROGRAM_BUILD_OPTIONS, sizeof text, text, NULL));
    printf("options: %s\n", text);
    SHOW(clCreateKernel(program, "ad", &code) != NULL);
    SHOW(code);
    SHOW(clSetKernelArg(kernel, 1, sizeof code, &code));
}

static void kill_device(void)
{
    add(probe.queue, data, NULL, NULL);
    set_arguments(data, (cl_long)1 << 41);
    SHOW(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &group, &group, 0, NULL, NULL)); /* @culprit */
    add(probe.queue, data, NULL, NULL);
    show_sum();
    SHOW(clFinish(probe.queue));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_program program = probe_program(source, "-DUNUSED");
    kernel = probe_kernel(program, "add");
    data = probe_buffer(BYTES);
    use_two_queues();
    use_memory();
    ask_and_err(program);
    for (int patience = 2000; callbacks < 2 && patience > 0; patience--)
        usleep(1000);
    SHOW(callbacks);
    if (probe.fixed)
        return probe_end();
    kill_device();
    return 0;
}
