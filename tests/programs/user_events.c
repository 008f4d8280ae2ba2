/* Correct programs in which a wait that they did not ask for would never return, and one that cancels
 * its commands. Unless "fixed" is given, a launch faults once the situation is over. */
#include "helper.h"

#include <semaphore.h>

static cl_kernel good;
static sem_t callback_ran;

/* Commands wait for the user event directly, behind it in the queue, and through a second queue. */
static void blocked(cl_command_queue second)
{
    cl_event blocker = helper_user_event(), first;
    helper_launch(probe.queue, good, blocker, NULL);
    helper_launch(probe.queue, good, NULL, &first);
    CHECK(clFlush(probe.queue));
    if (second) {
        helper_launch(second, good, first, NULL);
        helper_launch(second, good, NULL, NULL);
    }
    CHECK(clSetUserEventStatus(blocker, CL_COMPLETE));
    if (second)
        CHECK(clFinish(second));
    CHECK(clReleaseEvent(first));
    CHECK(clReleaseEvent(blocker));
}

static void launch_again(cl_event event, cl_int status, void *queue)
{
    (void)event;
    probe_check(status, "the callback's event");
    helper_launch(queue, good, NULL, NULL);
    CHECK(clFlush(queue));
    sem_post(&callback_ran);
}

/* The blocker makes sure that the callback comes on a thread of the driver. */
static void enqueue_in_callback(void)
{
    sem_init(&callback_ran, 0, 0);
    cl_event blocker = helper_user_event(), done;
    helper_launch(probe.queue, good, blocker, &done);
    CHECK(clSetEventCallback(done, CL_COMPLETE, launch_again, probe.queue));
    CHECK(clSetUserEventStatus(blocker, CL_COMPLETE));
    CHECK(clFlush(probe.queue));
    sem_wait(&callback_ran);
    CHECK(clReleaseEvent(done));
    CHECK(clReleaseEvent(blocker));
}

/* With the very code that a dead device gives. */
static void cancel(void)
{
    cl_event blocker = helper_user_event(), done;
    helper_launch(helper_queue(0), good, blocker, &done);
    CHECK(clSetUserEventStatus(blocker, CL_OUT_OF_RESOURCES));
    helper_print("wait", clWaitForEvents(1, &done));
    CHECK(clReleaseEvent(done));
    CHECK(clReleaseEvent(blocker));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "direct other-queue callback cancelled");
    cl_mem out = probe_buffer(64);
    good = helper_scatter(out, 0);
    if (probe_is("direct") || probe_is("other-queue"))
        blocked(probe_is("direct") ? NULL : helper_queue(0));
    if (probe_is("callback"))
        enqueue_in_callback();
    if (probe_is("cancelled"))
        cancel();

    float first;
    probe_check(helper_read(probe.queue, out, &first), "clEnqueueReadBuffer");
    printf("result=%g\n", first);
    helper_launch(probe.queue, helper_scatter(out, probe.fixed ? 0 : FAR_OFFSET), NULL, NULL); /* @culprit */
    return helper_end();
}
