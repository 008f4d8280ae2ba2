/* Orders of events that clblame once got wrong, and that the threads test hits only by chance. The test
 * driver is to kill the third launch. */
#include "delay.h"
#include "probe.h"

#include <unistd.h>

static cl_kernel idle;
static cl_mem buffer;
static pthread_t other;

static cl_command_queue new_queue(void)
{
    return clCreateCommandQueue(probe.context, probe.device, 0, NULL);
}

static void launch_four(cl_command_queue queue)
{
    for (int i = 0; i < 4; i++)
        CHECK(clEnqueueTask(queue, idle, 0, NULL, NULL));
}

static cl_int read_back(void)
{
    cl_int value;
    return clEnqueueReadBuffer(probe.queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
}

static void *kill_and_notice(void *unused)
{
    cl_command_queue queue = new_queue();
    launch_four(queue);
    printf("noticed=%d\n", clFinish(queue));
    return unused;
}

static void kill_from_another_thread(void)
{
    other = probe_thread(kill_and_notice, NULL);
    pthread_join(other, NULL);
}

/* A read succeeds just before the device dies, and returns only after the report. */
static void late_success(void)
{
    delay_after_next_command(kill_from_another_thread);
    CHECK(read_back());
    launch_four(probe.queue);
}

static void *await_death(void *unused)
{
    cl_command_queue queue = new_queue();
    while (clFinish(queue) == CL_SUCCESS)
        usleep(100);
    return unused;
}

static void let_another_thread_notice(void)
{
    other = probe_thread(await_death, NULL);
    usleep(50 * 1000);
}

/* Another thread gets the error before the call that caused it has returned. */
static void early_error(void)
{
    for (int i = 0; i < 2; i++)
        CHECK(clEnqueueTask(probe.queue, idle, 0, NULL, NULL));
    CHECK(clFinish(probe.queue));
    delay_after_next_command(let_another_thread_notice);
    CHECK(clEnqueueTask(probe.queue, idle, 0, NULL, NULL));
    pthread_join(other, NULL);
}

/* An older command that never runs makes every wait fail, which leaves only the marks of a queue that
 * the program has released. */
static void released_queue(void)
{
    static const cl_int zero;
    cl_event never = clCreateUserEvent(probe.context, NULL), start = clCreateUserEvent(probe.context, NULL);
    cl_command_queue stuck = new_queue(), brief = new_queue();
    cl_event end;
    CHECK(clEnqueueWriteBuffer(stuck, probe_buffer(4), CL_FALSE, 0, sizeof zero, &zero, 1, &never, NULL));
    CHECK(clEnqueueMarkerWithWaitList(brief, 1, &start, NULL));
    launch_four(brief);
    CHECK(clEnqueueMarkerWithWaitList(brief, 0, NULL, &end));
    CHECK(clReleaseCommandQueue(brief));
    CHECK(clSetUserEventStatus(start, CL_COMPLETE));
    printf("noticed=%d\n", clWaitForEvents(1, &end));
}

/* A marker runs nothing, and still makes the waits of other queues fail while it is unfinished. */
static void stuck_marker(void)
{
    cl_event never = clCreateUserEvent(probe.context, NULL);
    CHECK(clEnqueueMarkerWithWaitList(new_queue(), 1, &never, NULL));
    launch_four(probe.queue);
}

/* The launches wait for two user events, and a third that was made between those is never set. */
static void bystanding_event(void)
{
    cl_event blockers[3];
    for (int i = 0; i < 3; i++)
        blockers[i] = clCreateUserEvent(probe.context, NULL);
    CHECK(clEnqueueMarkerWithWaitList(probe.queue, 2, (cl_event[]){blockers[0], blockers[2]}, NULL));
    launch_four(probe.queue);
    CHECK(clSetUserEventStatus(blockers[0], CL_COMPLETE));
    CHECK(clSetUserEventStatus(blockers[2], CL_COMPLETE));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "late-success early-error released-queue stuck-marker bystanding-event");
    idle = probe_stock_kernel("idle");
    buffer = probe_buffer(sizeof(cl_int));
    if (probe_is("late-success"))
        late_success();
    else if (probe_is("early-error"))
        early_error();
    else if (probe_is("released-queue"))
        released_queue();
    else if (probe_is("stuck-marker"))
        stuck_marker();
    else
        bystanding_event();
    printf("last_read=%d\n", read_back());
    return 0;
}
