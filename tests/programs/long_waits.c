/* The program waits, for a reason that may or may not be a hang. It runs with clblame's clock stopped
 * (tests/stress/fault_injection/clock.c), and moves that clock on in steps of 0.1 seconds.
 *
 * behind:     for a long kernel and a quick one behind it, until there is a finding.
 * among:      the same, but the long kernel has no event.
 * dies:       for a kernel that faults once there is a finding.
 * stream:     for many short kernels.
 * user-event: for a quick kernel behind a user event that another thread sets. */
#include "helper.h"

#include <dlfcn.h>
#include <stdatomic.h>

enum { SHORT_KERNELS = 100, STEPS_BEHIND_USER_EVENT = 50 };

/* The pause lets the monitor thread see most steps. No result depends on its length. */
static void advance_clock(void)
{
    void (*advance)(unsigned) = dlsym(RTLD_DEFAULT, "clblame_test_advance_clock");
    advance(100);
    helper_sleep(0.005);
}

static bool is_unfinished(cl_event event)
{
    cl_int status;
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status > CL_COMPLETE;
}

static void *advance_until_finished(void *event)
{
    while (is_unfinished(event))
        advance_clock();
    return NULL;
}

/* The quick kernel sees one step at most. The clock needs a thread of its own, since on NVIDIA the second
 * launch already blocks. */
static void wait_behind_slow(cl_kernel quick)
{
    for (double seconds = 0.2; !clblame_findings() && seconds < 60; seconds *= 2) {
        cl_event slow;
        helper_launch(probe.queue, helper_spinner(seconds), NULL, &slow); /* @slow */
        pthread_t thread = probe_thread(advance_until_finished, slow);
        helper_launch(probe.queue, quick, NULL, NULL);
        CHECK(clFinish(probe.queue));
        pthread_join(thread, NULL);
        CHECK(clReleaseEvent(slow));
    }
}

static void *advance_until_set(void *flag)
{
    while (!*(atomic_bool *)flag)
        advance_clock();
    return NULL;
}

static void wait_among_quick(cl_kernel quick)
{
    for (double seconds = 0.2; !clblame_findings() && seconds < 60; seconds *= 2) {
        atomic_bool is_over = false;
        cl_kernel slow = helper_spinner(seconds);
        pthread_t thread = probe_thread(advance_until_set, &is_over);
        helper_launch(probe.queue, slow, NULL, NULL); /* @among */
        helper_launch(probe.queue, quick, NULL, NULL);
        CHECK(clFinish(probe.queue));
        is_over = true;
        pthread_join(thread, NULL);
    }
}

static void die_late(void)
{
    cl_mem buffer = probe_buffer(64);
    helper_launch(probe.queue, helper_held(), NULL, NULL); /* @dies */
    helper_await_held();
    while (!clblame_findings())
        advance_clock();
    helper_release_held(true);
    float first;
    probe_check(helper_read(probe.queue, buffer, &first), "clEnqueueReadBuffer"); /* @symptom */
}

/* A step is taken only for the newest kernel to finish, so that none sees more than two. */
static void wait_for_stream(void)
{
    cl_kernel brief = helper_spinner(0.005);
    cl_event done[SHORT_KERNELS];
    for (int i = 0; i < SHORT_KERNELS; i++)
        helper_launch(probe.queue, brief, NULL, &done[i]);
    CHECK(clFlush(probe.queue));
    for (int i = 1; i < SHORT_KERNELS; i++) {
        while (is_unfinished(done[i - 1]))
            helper_sleep(0.001);
        if (is_unfinished(done[i]))
            advance_clock();
    }
    for (int i = 0; i < SHORT_KERNELS; i++)
        CHECK(clReleaseEvent(done[i]));
}

static void *set_later(void *blocker)
{
    for (int i = 0; i < STEPS_BEHIND_USER_EVENT; i++)
        advance_clock();
    CHECK(clSetUserEventStatus(blocker, CL_COMPLETE));
    return NULL;
}

static void wait_for_user_event(cl_kernel quick)
{
    cl_event blocker = helper_user_event(), first;
    helper_launch(probe.queue, quick, blocker, &first);
    helper_launch(probe.queue, quick, NULL, NULL);
    helper_launch(helper_queue(0), helper_scatter(NULL, 0), first, NULL);
    pthread_t thread = probe_thread(set_later, blocker);
    CHECK(clFinish(probe.queue));
    pthread_join(thread, NULL);
    CHECK(clReleaseEvent(first));
    CHECK(clReleaseEvent(blocker));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "behind among dies stream user-event");
    helper_warm_up();
    if (probe_is("behind"))
        wait_behind_slow(helper_scatter(NULL, 0));
    else if (probe_is("among"))
        wait_among_quick(helper_scatter(NULL, 0));
    else if (probe_is("dies"))
        die_late();
    else if (probe_is("stream"))
        wait_for_stream();
    else
        wait_for_user_event(helper_scatter(NULL, 0));
    return helper_end();
}
