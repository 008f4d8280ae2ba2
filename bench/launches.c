/* Times steps on a real device, with a clFinish after each batch. It stays alive between samples,
 * since opening a GPU takes far longer than a sample. Each line of input asks for one:
 *
 *     COUNT none|event|marker STRIDE SECONDS
 *
 * COUNT is for the kernel "spin"; 0 picks "empty". Every STRIDE-th launch gets an event, or is followed
 * by a marker that has one. Events are kept until the clFinish, as a tool that wants evidence must. */
#include "step.h"

#include <string.h>

enum { WARM_UP_STEPS = 10 };

struct request {
    cl_int count;
    bool event, marker;
    unsigned stride;
    double seconds;
};

static void run_batch(const struct lane *lane, const struct request *request, int steps)
{
    static unsigned since_evidence;
    cl_event events[STEP_BATCH];
    int held = 0;
    for (int i = 0; i < steps; i++) {
        bool due = ++since_evidence >= request->stride;
        if (due)
            since_evidence = 0;
        step_set(lane, request->count);
        step_launch(lane, due && request->event ? &events[held++] : NULL);
        if (due && request->marker)
            MUST(clEnqueueMarkerWithWaitList(lane->queue, 0, NULL, &events[held++]));
    }
    MUST(clFinish(lane->queue));
    for (int i = 0; i < held; i++)
        MUST(clReleaseEvent(events[i]));
}

static double time_step(const struct lane *lane, const struct request *request)
{
    /* The device has just served another process, and the kernel may not be compiled yet. */
    run_batch(lane, request, WARM_UP_STEPS);
    double start = step_clock(CLOCK_MONOTONIC), elapsed;
    long steps = 0;
    do {
        run_batch(lane, request, STEP_BATCH);
        steps += STEP_BATCH;
        elapsed = step_clock(CLOCK_MONOTONIC) - start;
    } while (elapsed < request->seconds * 1e9);
    return elapsed / steps;
}

static bool read_request(struct request *request)
{
    char evidence[8];
    if (scanf("%d %7s %u %lf", &request->count, evidence, &request->stride, &request->seconds) != 4)
        return false;
    request->event = strcmp(evidence, "event") == 0;
    request->marker = strcmp(evidence, "marker") == 0;
    return true;
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    probe_open();
    cl_program program = step_program(probe.context);
    struct lane empty = step_open_lane(probe.context, program, "empty"), spin = empty;
    spin.kernel = probe_kernel(program, "spin");
    probe_print("gpu", !!(probe_limit(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU));

    for (struct request request; read_request(&request);)
        printf("step=%.1f\n", time_step(request.count ? &spin : &empty, &request));

    step_close_lane(&empty);
    MUST(clReleaseProgram(program));
    return probe_end();
}
