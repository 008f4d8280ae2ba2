/* Launches whose inputs are not ready when they are enqueued. */
#include "stage.h"

#include <semaphore.h>

static const char source[] = "kernel void work(global uint *out, global const uint *in)\n"
                             "{\n"
                             "    size_t i = get_global_id(0);\n"
                             "    out[i] = out[i] * 3 + in[i];\n"
                             "}\n";

static cl_mem input;
static sem_t called, launched;

static cl_kernel prepare(void)
{
    cl_kernel kernel = stage_kernel(source);
    input = stage_input(0, STAGE_BYTES);
    stage_set_memory(kernel, 1, input);
    return kernel;
}

static cl_command_queue another_queue(cl_command_queue_properties properties)
{
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(probe.context, probe.device, properties, &code);
    probe_check(code, "clCreateCommandQueue");
    return queue;
}

static cl_event user_event(void)
{
    cl_int code;
    cl_event event = clCreateUserEvent(probe.context, &code);
    probe_check(code, "clCreateUserEvent");
    return event;
}

/* Three launches, each of which starts from the result of the one before. */
static void series(void)
{
    cl_kernel kernel = prepare();
    for (int i = 0; i < 3; i++)
        stage_launch(probe.queue, kernel, NULL);
}

/* The input is written on another queue, behind a slow copy, and only the wait list says so. */
static void wait_list(void)
{
    enum { SLOW = 64 << 20 };
    cl_kernel kernel = prepare();
    cl_command_queue uploads = another_queue(0), work = another_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event written;
    CHECK(clEnqueueCopyBuffer(uploads, probe_buffer(SLOW), probe_buffer(SLOW), 0, 0, SLOW, 0, NULL, NULL));
    CHECK(clEnqueueWriteBuffer(uploads, input, CL_FALSE, 0, STAGE_BYTES, stage_pattern(STAGE_BYTES), 0, NULL,
                               &written));
    CHECK(clFlush(uploads));
    stage_launch(work, kernel, written);
    CHECK(clFinish(work));
}

static void gated(void)
{
    cl_event gate = user_event();
    stage_launch(probe.queue, prepare(), gate);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

/* The launch has no wait list: a marker in front of it waits for one on another queue, and that for the gate.
 */
static void gated_far_away(void)
{
    cl_kernel kernel = prepare();
    cl_event gate = user_event(), passed;
    CHECK(clEnqueueMarkerWithWaitList(another_queue(0), 1, &gate, &passed));
    CHECK(clEnqueueMarkerWithWaitList(probe.queue, 1, &passed, NULL));
    stage_launch(probe.queue, kernel, NULL);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void launch_from_callback(cl_event event, cl_int status, void *kernel)
{
    (void)event;
    (void)status;
    stage_launch(probe.queue, kernel, NULL);
    sem_post(&called);
}

static void in_callback(void)
{
    cl_kernel kernel = prepare();
    cl_event gate = user_event();
    CHECK(clSetEventCallback(gate, CL_COMPLETE, launch_from_callback, kernel));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    sem_wait(&called);
}

static void wait_for_launch(void *unused)
{
    (void)unused;
    sem_wait(&launched);
}

/* The command in front waits for the launching thread, in a way that OpenCL does not show. */
static void held_up(void)
{
    cl_kernel kernel = prepare();
    CHECK(clEnqueueNativeKernel(probe.queue, wait_for_launch, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
    stage_launch(probe.queue, kernel, NULL);
    sem_post(&launched);
}

int main(int argc, char **argv)
{
    static const struct stage_variant variants[] = {{"series", series},
                                                    {"wait-list", wait_list},
                                                    {"gated", gated},
                                                    {"gated-far-away", gated_far_away},
                                                    {"in-callback", in_callback},
                                                    {"held-up", held_up},
                                                    {0}};
    sem_init(&called, 0, 0);
    sem_init(&launched, 0, 0);
    return stage_main(argc, argv, variants);
}
