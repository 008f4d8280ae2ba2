/* Correct programs in which a wait that they did not ask for would never return, and one that cancels
 * its commands. Unless "fixed" is given, a launch faults once the situation is over. */
#include "scene.h"

#include <semaphore.h>

static cl_kernel good;
static sem_t callback_ran;

/* Commands wait for the user event directly, behind it in the queue, and through a second queue. */
static void gated(cl_command_queue second)
{
    cl_event gate = scene_user_event(), first;
    scene_launch(probe.queue, good, gate, NULL);
    scene_launch(probe.queue, good, NULL, &first);
    CHECK(clFlush(probe.queue));
    if (second) {
        scene_launch(second, good, first, NULL);
        scene_launch(second, good, NULL, NULL);
    }
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    if (second)
        CHECK(clFinish(second));
    CHECK(clReleaseEvent(first));
    CHECK(clReleaseEvent(gate));
}

static void launch_again(cl_event event, cl_int status, void *queue)
{
    (void)event;
    probe_check(status, "the callback's event");
    scene_launch(queue, good, NULL, NULL);
    CHECK(clFlush(queue));
    sem_post(&callback_ran);
}

/* The gate makes sure that the callback comes on a thread of the driver. */
static void enqueue_in_callback(void)
{
    sem_init(&callback_ran, 0, 0);
    cl_event gate = scene_user_event(), done;
    scene_launch(probe.queue, good, gate, &done);
    CHECK(clSetEventCallback(done, CL_COMPLETE, launch_again, probe.queue));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFlush(probe.queue));
    sem_wait(&callback_ran);
    CHECK(clReleaseEvent(done));
    CHECK(clReleaseEvent(gate));
}

/* With the very code that a dead device gives. */
static void cancel(void)
{
    cl_event gate = scene_user_event(), done;
    scene_launch(scene_queue(0), good, gate, &done);
    CHECK(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));
    scene_print("wait", clWaitForEvents(1, &done));
    CHECK(clReleaseEvent(done));
    CHECK(clReleaseEvent(gate));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "direct other-queue callback cancelled");
    cl_mem out = probe_buffer(64);
    good = scene_scatter(out, 0);
    if (probe_is("direct") || probe_is("other-queue"))
        gated(probe_is("direct") ? NULL : scene_queue(0));
    if (probe_is("callback"))
        enqueue_in_callback();
    if (probe_is("cancelled"))
        cancel();

    float first;
    probe_check(scene_read(probe.queue, out, &first), "clEnqueueReadBuffer");
    printf("result=%g\n", first);
    scene_launch(probe.queue, scene_scatter(out, probe.fixed ? 0 : SCENE_FAR), NULL, NULL); /* @culprit */
    return scene_end();
}
