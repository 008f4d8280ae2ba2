/* Enqueues NUMBER launches behind a user event, so that all are in flight at once, and then lets them
 * run. With "resumes" it waits after those and launches ten more. */
#include "step.h"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "once resumes");
    struct lane lane = {probe.queue, probe_kernel(step_program(probe.context), "empty"),
                        step_buffer(probe.context)};
    cl_event blocker = clCreateUserEvent(probe.context, NULL);
    MUST(clEnqueueMarkerWithWaitList(lane.queue, 1, &blocker, NULL));
    step_set(&lane, 0);
    for (long i = 0; i < probe.number; i++)
        step_launch(&lane, NULL);
    MUST(clSetUserEventStatus(blocker, CL_COMPLETE));
    MUST(clFinish(lane.queue));
    for (int i = 0; i < 10 && probe_is("resumes"); i++)
        step_launch(&lane, NULL);
    MUST(clFinish(lane.queue));
    return 0;
}
