/* Mistakes whose harm shows somewhere else, and correct programs that look like them. No result is checked
 * where the mistake is to carry on after an error. */
#include "helper.h"

#include <string.h>
#include <sys/mman.h>

enum { BYTES = 1 << 20, MANY_EVENTS = 70, LONG_NAME = 120 };

static void *map_pages(void)
{
    return mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* The array goes while its read is waiting, with an innocent launch behind it. */
static void freed_array(void)
{
    cl_kernel kernel = helper_scatter(NULL, 0);
    cl_mem buffer = probe_buffer(BYTES);
    cl_event blocker = helper_user_event();
    helper_warm_up();
    void *array = map_pages();
    CHECK(clEnqueueReadBuffer(probe.queue, buffer, CL_FALSE, 0, BYTES, array, 1, &blocker, NULL)); /* @read */
    helper_launch(probe.queue, kernel, NULL, NULL);
    if (!probe.fixed)
        munmap((char *)array + BYTES / 2, 4096);
    CHECK(clSetUserEventStatus(blocker, CL_COMPLETE));
}

static void no_handle(void)
{
    static char host[4096];
    cl_kernel kernel = helper_scatter(NULL, 0);
    void *value = probe.fixed ? (void *)probe_buffer(sizeof host) : host;
    clSetKernelArg(kernel, 0, sizeof value, &value); /* @set */
    helper_launch(probe.queue, kernel, NULL, NULL);
}

static void ignore_errors(void)
{
    const char *source = probe.fixed ? "kernel void k(int n) {}" : "kernel void k(int n) { typo }";
    cl_program program = clCreateProgramWithSource(probe.context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL); /* @build */
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_int), &(cl_int){1});
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

/* The launch has finished before the map can start. */
static void later_map(void)
{
    cl_mem buffer = probe_buffer(64);
    cl_command_queue other = helper_queue(0);
    cl_event blocker = helper_user_event();
    void *view = clEnqueueMapBuffer(other, buffer, CL_FALSE, CL_MAP_WRITE, 0, 64, 1, &blocker, NULL, NULL);
    helper_launch(probe.queue, helper_scatter(buffer, 0), NULL, NULL);
    CHECK(clFinish(probe.queue));
    CHECK(clSetUserEventStatus(blocker, CL_COMPLETE));
    CHECK(clEnqueueUnmapMemObject(other, buffer, view, 0, NULL, NULL));
}

static void last_event_cancelled(void)
{
    cl_event events[MANY_EVENTS];
    for (int i = 0; i < MANY_EVENTS; i++) {
        events[i] = helper_user_event();
        CHECK(clSetUserEventStatus(events[i], i + 1 < MANY_EVENTS ? CL_COMPLETE : -1));
    }
    helper_print("wait", clWaitForEvents(MANY_EVENTS, events));
}

static void crash_in_helper_of(const char *name)
{
    char source[512];
    snprintf(source, sizeof source,
             "__attribute__((noinline)) void put(global int *out) { out[1L << 41] = 1; }\n"
             "kernel void %s(global int *out) { put(out); }",
             name);
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), name);
    cl_mem out = probe_buffer(64);
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL)); /* @named */
}

static void on_built(cl_program program, void *data)
{
    (void)program;
    ++*(int *)data;
}

/* A build that NVIDIA's driver would fail if argument information were asked for. */
static void build_with_callback(void)
{
    const char *source = "kernel void idle(void) {} kernel void k(int count) {}";
    int calls = 0;
    cl_program program = clCreateProgramWithSource(probe.context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, NULL, on_built, &calls));
    helper_print("callbacks", calls);
    clSetKernelArg(probe_kernel(program, "k"), 0, sizeof(cl_long), &(cl_long){1});
    CHECK(clReleaseProgram(program));
}

int main(int argc, char **argv)
{
    probe_start(
        argc, argv,
        "freed-array no-handle ignores-errors later-map cancelled liberate a_workgroup_b long-name callback");
    char long_name[LONG_NAME + 1] = "";
    memset(long_name, 'k', LONG_NAME);
    if (probe_is("freed-array"))
        freed_array();
    else if (probe_is("no-handle"))
        no_handle();
    else if (probe_is("ignores-errors"))
        ignore_errors();
    else if (probe_is("later-map"))
        later_map();
    else if (probe_is("cancelled"))
        last_event_cancelled();
    else if (probe_is("callback"))
        build_with_callback();
    else
        crash_in_helper_of(probe_is("long-name") ? long_name : probe.variant);
    return helper_end();
}
