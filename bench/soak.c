/* Launches on and on, in one of the ways that could make a tool's memory grow:
 *
 *     soak HABIT LAUNCHES...
 *
 * On reaching each number of launches it prints that number and its peak size, as 1000=5120 (KiB). */
#include "step.h"

#include <string.h>

static cl_program program;
static struct lane lane;

static void never_waits(long number)
{
    step_set(&lane, (cl_int)number);
    step_launch(&lane, NULL);
}

static void waits(long number)
{
    never_waits(number);
    if (number % STEP_BATCH == 0)
        MUST(clFinish(lane.queue));
}

/* Asks for each event and lets it go at once, as wrappers in other languages do. */
static void drops_events(long number)
{
    cl_event event;
    step_set(&lane, (cl_int)number);
    step_launch(&lane, &event);
    MUST(clReleaseEvent(event));
}

/* Events order it all, so the host never learns that anything has finished. */
static void runs_pipeline(long number)
{
    static cl_command_queue side;
    static cl_event launched;
    static char source[STEP_WORK_ITEMS];
    if (!side)
        side =
            clCreateCommandQueue(probe.context, probe.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_event waits[] = {clCreateUserEvent(probe.context, NULL), launched}, uploaded;
    MUST(clEnqueueWriteBuffer(side, lane.buffer, CL_FALSE, number % 1000, sizeof source, source,
                              1 + !!launched, waits, &uploaded));
    if (launched)
        MUST(clReleaseEvent(launched));
    MUST(clEnqueueBarrierWithWaitList(lane.queue, 1, &uploaded, NULL));
    step_set(&lane, (cl_int)number);
    step_launch(&lane, &launched);
    MUST(clSetUserEventStatus(waits[0], CL_COMPLETE));
    MUST(clReleaseEvent(waits[0]));
    MUST(clReleaseEvent(uploaded));
}

static void launch_in_new_context(long number, const char *kernel)
{
    cl_int code;
    cl_context context = clCreateContext(NULL, 1, &probe.device, NULL, NULL, &code);
    probe_check(code, "clCreateContext");
    cl_program own_program = step_program(context);
    struct lane own = step_open_lane(context, own_program, kernel);
    step_set(&own, (cl_int)number);
    step_launch(&own, NULL);
    /* Every other queue is released with its launch in flight. */
    if (number % 2)
        MUST(clFinish(own.queue));
    step_close_lane(&own);
    MUST(clReleaseProgram(own_program));
    MUST(clReleaseContext(context));
}

static void churns(long number)
{
    launch_in_new_context(number, "empty");
}

/* Only the null driver has kernels of any name. */
static void generates_kernels(long number)
{
    char name[32];
    snprintf(name, sizeof name, "generated_%ld", number);
    launch_in_new_context(number, name);
}

static void replace_buffer_and_launch(long number)
{
    MUST(clReleaseMemObject(lane.buffer));
    lane.buffer = step_buffer(probe.context);
    waits(number);
}

static void varies_stacks(long number)
{
    step_from_new_stack(replace_buffer_and_launch, number);
}

static const struct habit {
    const char *name;
    void (*launch)(long number);
} habits[] = {
    {"waits", waits},  {"never-waits", never_waits},   {"events", drops_events},  {"pipeline", runs_pipeline},
    {"churn", churns}, {"kernels", generates_kernels}, {"stacks", varies_stacks}, {NULL},
};

int main(int argc, char **argv)
{
    const struct habit *habit = habits;
    while (habit->name && (argc < 3 || strcmp(habit->name, argv[1]) != 0))
        habit++;
    if (!habit->name) {
        fprintf(stderr, "usage: %s waits|never-waits|events|pipeline|churn|kernels|stacks LAUNCHES...\n",
                argv[0]);
        return 2;
    }
    probe_open();
    program = step_program(probe.context);
    lane = step_open_lane(probe.context, program, "empty");
    long done = 0;
    for (int i = 2; i < argc; i++) {
        for (long goal = (long)step_number(argv[i]); done < goal;)
            habit->launch(++done);
        probe_print(argv[i], step_peak_kib());
    }
    MUST(clFinish(lane.queue));
    step_close_lane(&lane);
    MUST(clReleaseProgram(program));
    return probe_end();
}
