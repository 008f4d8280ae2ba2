/* Makes one mistake NUMBER times and ignores the errors, then prints how many there were. */
#include "step.h"

enum { THREADS = 3 };

static cl_program program;
static struct lane lane;
static _Thread_local long failures;

static void set_third_argument(long number)
{
    failures += clSetKernelArg(lane.kernel, 2, sizeof number, &number) != CL_SUCCESS;
}

static void set_from_new_stack(long number)
{
    step_from_new_stack(set_third_argument, number);
}

static void launch_uneven(long number)
{
    size_t global = STEP_GROUP * (1 + number) + 1, local = STEP_GROUP;
    cl_int code = clEnqueueNDRangeKernel(lane.queue, lane.kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    failures += code != CL_SUCCESS;
}

static void misspell(long number)
{
    (void)number;
    failures += !clCreateKernel(program, "missing", NULL);
}

static void finish(long number)
{
    (void)number;
    failures += clFinish(lane.queue) != CL_SUCCESS;
}

static void *repeat(void *unused)
{
    void (*mistake)(long) = probe_is("work-size")     ? launch_uneven
                            : probe_is("kernel-name") ? misspell
                            : probe_is("dead")        ? finish
                            : probe_is("stacks")      ? set_from_new_stack
                                                      : set_third_argument;
    for (long i = 0; i < probe.number; i++)
        mistake(i);
    probe_print("failures", failures);
    return unused;
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "argument work-size kernel-name dead stacks threads");
    program = step_program(probe.context);
    lane = step_open_lane(probe.context, program, "empty");
    step_set(&lane, 0);
    step_launch(&lane, NULL);
    if (probe_is("threads")) {
        set_third_argument(0);
        probe_print("under_way", 1);
    }
    pthread_t others[THREADS];
    int count = probe_is("threads") ? THREADS : 0;
    for (int i = 0; i < count; i++)
        others[i] = probe_thread(repeat, NULL);
    repeat(NULL);
    for (int i = 0; i < count; i++)
        pthread_join(others[i], NULL);
    return 0;
}
