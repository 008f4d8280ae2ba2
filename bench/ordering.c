/* Times correctly ordered commands that are spread over queues and buffers:
 *
 *     ordering QUEUES BUFFERS SECONDS
 *
 * The figures are nanoseconds of processor time for each command. */
#include "step.h"

enum { MOST_QUEUES = 256, UPLOAD_BYTES = 4096 };

static cl_command_queue queues[MOST_QUEUES];
static cl_mem *buffers;
static long queue_count, buffer_count, turn;
static struct lane lane;

/* Each command is on the next queue and the next buffer. */
static void move_on(void)
{
    turn++;
    lane.queue = queues[turn % queue_count];
    lane.buffer = buffers[turn % buffer_count];
}

/* With several queues, each launch waits for the one before. */
static void launch_batch(void)
{
    static const size_t items = STEP_WORK_ITEMS;
    cl_event last = NULL, next = NULL;
    for (int i = 0; i < STEP_BATCH; i++) {
        move_on();
        MUST(clSetKernelArg(lane.kernel, 0, sizeof lane.buffer, &lane.buffer));
        MUST(clEnqueueNDRangeKernel(lane.queue, lane.kernel, 1, NULL, &items, NULL, !!last,
                                    last ? &last : NULL, queue_count > 1 ? &next : NULL));
        if (last)
            MUST(clReleaseEvent(last));
        last = next;
    }
    MUST(clFinish(lane.queue));
    if (last)
        MUST(clReleaseEvent(last));
}

static void upload_batch(void)
{
    static char source[UPLOAD_BYTES];
    for (int i = 0; i < STEP_BATCH; i++) {
        move_on();
        MUST(
            clEnqueueWriteBuffer(lane.queue, lane.buffer, CL_FALSE, 0, sizeof source, source, 0, NULL, NULL));
        MUST(clFinish(lane.queue));
    }
}

/* The warm-up goes through `warm_up` commands. */
static double time_batches(void (*batch)(void), long warm_up, double seconds)
{
    for (turn = 0; turn < warm_up;)
        batch();
    long first = turn;
    double start = step_clock(CLOCK_THREAD_CPUTIME_ID), spent;
    do {
        for (int i = 0; i < 10; i++)
            batch();
    } while ((spent = step_clock(CLOCK_THREAD_CPUTIME_ID) - start) < seconds * 1e9);
    return spent / (turn - first);
}

int main(int argc, char **argv)
{
    queue_count = argc == 4 ? (long)step_number(argv[1]) : 0;
    if (queue_count < 1 || queue_count > MOST_QUEUES) {
        fprintf(stderr, "usage: %s QUEUES BUFFERS SECONDS\n", argv[0]);
        return 2;
    }
    buffer_count = (long)step_number(argv[2]);
    probe_open();
    lane.kernel = probe_kernel(step_program(probe.context), "empty");
    for (long i = 0; i < queue_count; i++)
        queues[i] = i ? clCreateCommandQueue(probe.context, probe.device, 0, NULL) : probe.queue;
    buffers = calloc(buffer_count, sizeof *buffers);
    for (long i = 0; i < buffer_count; i++)
        buffers[i] = step_buffer(probe.context);
    move_on();
    step_set(&lane, 0);
    printf("launch=%.1f\n", time_batches(launch_batch, buffer_count + 10000, step_number(argv[3])));
    printf("upload=%.1f\n", time_batches(upload_batch, STEP_BATCH, step_number(argv[3])));
    probe_print("peak_kib", step_peak_kib());
    return 0;
}
