/* The program waits for about NUMBER seconds, for a reason that may or may not be a hang.
 *
 * blocked:    for a kernel that would run much longer, until SIGALRM ends the process.
 * behind:     for a long kernel and a quick one behind it.
 * stream:     for many short kernels.
 * user-event: for a quick kernel behind a user event that another thread sets. */
#include "helper.h"

#include <pthread.h>
#include <unistd.h>

#define SHORT_KERNELS 100

static void *set_later(void *blocker)
{
    helper_sleep(probe.number);
    CHECK(clSetUserEventStatus(blocker, CL_COMPLETE));
    return NULL;
}

static void wait_for_user_event(cl_kernel quick)
{
    cl_event blocker = helper_user_event(), first;
    helper_launch(probe.queue, quick, blocker, &first);
    helper_launch(probe.queue, quick, NULL, NULL);
    helper_launch(helper_queue(0), quick, first, NULL);
    pthread_t thread;
    if (pthread_create(&thread, NULL, set_later, blocker) != 0)
        abort();
    CHECK(clFinish(probe.queue));
    pthread_join(thread, NULL);
    CHECK(clReleaseEvent(first));
    CHECK(clReleaseEvent(blocker));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "behind blocked stream user-event");
    helper_warm_up();
    cl_kernel quick = helper_scatter(NULL, 0);
    if (probe_is("user-event")) {
        wait_for_user_event(quick);
    } else if (probe_is("stream")) {
        cl_kernel brief = helper_spinner(probe.number / SHORT_KERNELS);
        for (int i = 0; i < SHORT_KERNELS; i++)
            helper_launch(probe.queue, brief, NULL, NULL);
    } else {
        cl_kernel slow = helper_spinner(probe_is("blocked") ? 5 * probe.number : probe.number);
        /* First, since on NVIDIA the second launch already blocks. */
        if (probe_is("blocked"))
            alarm((unsigned)probe.number);
        helper_launch(probe.queue, slow, NULL, NULL); /* @slow */
        helper_launch(probe.queue, quick, NULL, NULL);
    }
    return helper_end();
}
