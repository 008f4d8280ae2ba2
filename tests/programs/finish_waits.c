/* Prints the status that a long launch has after clFinish. */
#include "helper.h"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_event done;
    cl_int status;
    helper_launch(probe.queue, helper_spinner(0.2), NULL, &done);
    CHECK(clFinish(probe.queue));
    CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    helper_print("status", status);
    CHECK(clWaitForEvents(1, &done));
    CHECK(clReleaseEvent(done));
    return helper_end();
}
