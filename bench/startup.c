/* The shortest OpenCL program, to be timed from outside: one launch if given any argument, else no call. */
#include "step.h"

int main(int argc, char **argv)
{
    (void)argv;
    if (argc < 2)
        return 0;
    probe_open();
    cl_program program = step_program(probe.context);
    struct lane lane = step_open_lane(probe.context, program, "empty");
    step_set(&lane, 0);
    step_launch(&lane, NULL);
    MUST(clFinish(lane.queue));
    step_close_lane(&lane);
    MUST(clReleaseProgram(program));
    return probe_end();
}
