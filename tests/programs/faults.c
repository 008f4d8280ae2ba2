/* One launch faults, in company that makes it hard to find. With "fixed" it is harmless. */
#include "helper.h"

enum { QUEUES = 4, ROUNDS = 50, TURNS = 3000 };

static cl_long bad_offset(void)
{
    return probe.fixed ? 0 : FAR_OFFSET;
}

/* Launch NUMBER of 10,000, all from one line and with one kernel object. */
static void many(void)
{
    cl_mem out = probe_buffer(64);
    cl_kernel kernel = helper_scatter(out, 0);
    for (int launch = 1; launch <= 10000; launch++) {
        cl_long offset = launch == (int)probe.number ? bad_offset() : launch % 8;
        CHECK(clSetKernelArg(kernel, 1, sizeof offset, &offset));
        helper_launch(probe.queue, kernel, NULL, NULL); /* @many */
    }
    float first;
    probe_check(helper_read(probe.queue, out, &first), "clEnqueueReadBuffer"); /* @many-seen */
}

/* The bad launch, on the queue given, between good ones. */
static void launch_bad_among_good(cl_command_queue queue)
{
    cl_kernel good[10], bad = helper_scatter(NULL, bad_offset());
    /* Out of order, each needs its own buffer. Otherwise they share one, since on NVIDIA a buffer's first use
     * fails the launch if the device is dead. */
    for (int i = 0; i < 10; i++)
        good[i] = i && queue == probe.queue ? good[0] : helper_scatter(NULL, 0);
    for (int i = 0; i < 5; i++)
        helper_launch(queue, good[i], NULL, NULL);
    helper_launch(queue, bad, NULL, NULL); /* @bad-launch */
    for (int i = 5; i < 10; i++)
        helper_launch(queue, good[i], NULL, NULL);
    CHECK(clFlush(queue));
}

/* More work-items than the buffer has elements. Too near to fault: the test has the device killed. */
static void oversized(void)
{
    cl_kernel kernel = helper_scatter(probe_buffer(1000 * sizeof(float)), 0);
    size_t global = probe.fixed ? 1000 : 1024;
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &global, NULL, 0, 0, 0)); /* @oversized */
}

static void other_context(void)
{
    struct probe first = probe;
    probe_open();
    cl_mem unrelated = probe_buffer(64);
    struct probe second = probe;
    probe = first;

    helper_warm_up();
    launch_bad_among_good(probe.queue);
    float value;
    do {
        probe_check(helper_read(second.queue, unrelated, &value), "clEnqueueReadBuffer"); /* @other-seen */
        helper_sleep(0.01);
    } while (!probe.fixed);
    CHECK(clReleaseCommandQueue(second.queue));
    CHECK(clReleaseContext(second.context));
}

struct lane {
    cl_command_queue queue;
    cl_kernel good, bad;
};

static void launch_round(const struct lane *lane, int round)
{
    if (lane->bad && round == ROUNDS / 2)
        helper_launch(lane->queue, lane->bad, NULL, NULL); /* @lane */
    else
        helper_launch(lane->queue, lane->good, NULL, NULL);
}

static void *drive_lane(void *lane)
{
    for (int round = 0; round < ROUNDS; round++)
        launch_round(lane, round);
    return NULL;
}

/* Several queues, fed in turn or by a thread each. */
static void lanes(bool threaded)
{
    struct lane lanes[QUEUES];
    for (int i = 0; i < QUEUES; i++)
        lanes[i] = (struct lane){helper_queue(0), helper_scatter(NULL, 0), NULL};
    lanes[2].bad = helper_scatter(NULL, bad_offset());

    pthread_t threads[QUEUES];
    for (int i = 0; threaded && i < QUEUES; i++)
        threads[i] = probe_thread(drive_lane, &lanes[i]);
    for (int i = 0; threaded && i < QUEUES; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; !threaded && i < ROUNDS * QUEUES; i++)
        launch_round(&lanes[i % QUEUES], i / QUEUES);
}

static pthread_barrier_t turn_is_over;

static void *take_turns(void *lane)
{
    for (int turn = 0; turn < TURNS; turn++) {
        helper_launch(((struct lane *)lane)->queue, ((struct lane *)lane)->good, NULL, NULL);
        pthread_barrier_wait(&turn_is_over);
    }
    CHECK(clFinish(((struct lane *)lane)->queue));
    return NULL;
}

/* Two threads launch in turn for so long that they stop sharing clblame's counters. */
static void after_competing_threads(void)
{
    struct lane lanes[] = {{helper_queue(0), helper_scatter(NULL, 0)},
                           {helper_queue(0), helper_scatter(NULL, 0)}};
    pthread_barrier_init(&turn_is_over, NULL, 2);
    pthread_t thread = probe_thread(take_turns, &lanes[0]);
    take_turns(&lanes[1]);
    pthread_join(thread, NULL);
    cl_mem out = probe_buffer(64);
    launch_bad_among_good(probe.queue);
    probe_check(helper_read(probe.queue, out, &(float){0}), "clEnqueueReadBuffer");
}

/* An innocent command of another queue is older than the bad launch, and still unfinished. */
static void behind_older(bool running)
{
    helper_warm_up();
    cl_event blocker = running ? NULL : helper_user_event();
    cl_command_queue other = helper_queue(0);
    helper_launch(other, running ? helper_spinner(1) : helper_scatter(NULL, 0), blocker, NULL);
    CHECK(clFlush(other));
    launch_bad_among_good(probe.queue);
    CHECK(clFinish(probe.queue));
    if (blocker) {
        CHECK(clSetUserEventStatus(blocker, CL_COMPLETE));
        CHECK(clReleaseEvent(blocker));
    }
}

/* The program never waits. It may poll an event, and ignores what it hears. */
static int unwaited(bool polling)
{
    helper_warm_up();
    launch_bad_among_good(probe.queue);
    cl_event last;
    CHECK(clEnqueueMarkerWithWaitList(probe.queue, 0, NULL, &last));
    clFlush(probe.queue);
    cl_int status = CL_QUEUED, code = CL_SUCCESS;
    /* On Intel's driver the status would never change. */
    while (polling && code == CL_SUCCESS && status > CL_COMPLETE && !clblame_errors()) {
        helper_sleep(0.01);
        code = clGetEventInfo(last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    }
    while (!polling && clblame_active() && !clblame_errors())
        helper_sleep(0.01);
    return 0;
}

/* The program ignores every error, and ends as if all were well. */
static int ignore_errors(void)
{
    cl_mem out = probe_buffer(64);
    cl_kernel good = helper_scatter(out, 0);
    launch_bad_among_good(probe.queue);
    float first;
    int failures = 0;
    for (int i = 0; i < 20; i++) {
        failures += helper_read(probe.queue, out, &first) != CL_SUCCESS;
        failures += clEnqueueTask(probe.queue, good, 0, NULL, NULL) != CL_SUCCESS;
        failures += clFinish(probe.queue) != CL_SUCCESS;
    }
    cl_context context = clCreateContext(NULL, 1, &probe.device, NULL, NULL, NULL);
    failures += !context;
    helper_print("failures", failures);
    if (context)
        CHECK(clReleaseContext(context));
    return failures ? 0 : helper_end();
}

int main(int argc, char **argv)
{
    probe_start(argc, argv,
                "alone many other-context queues threads older-running older-waiting out-of-order unwaited "
                "polled ignores-errors oversized competing");
    if (probe_is("alone"))
        launch_bad_among_good(probe.queue);
    if (probe_is("many"))
        many();
    if (probe_is("competing"))
        after_competing_threads();
    if (probe_is("oversized"))
        oversized();
    if (probe_is("other-context"))
        other_context();
    if (probe_is("queues") || probe_is("threads"))
        lanes(probe_is("threads"));
    if (probe_is("older-running") || probe_is("older-waiting"))
        behind_older(probe_is("older-running"));
    if (probe_is("out-of-order"))
        launch_bad_among_good(helper_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    if (probe_is("unwaited") || probe_is("polled"))
        return unwaited(probe_is("polled"));
    return probe_is("ignores-errors") ? ignore_errors() : helper_end();
}
