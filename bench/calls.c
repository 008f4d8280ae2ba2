/* Times single calls, made with 15 frames on the stack:
 *
 *     calls THREADS LIVE_BUFFERS SECONDS
 *
 * Each thread has its own queue and kernel in one context. The figures are nanoseconds of a thread's own
 * processor time, so they stay comparable with more threads than cores. */
#include "step.h"

#include <execinfo.h>

enum { DEPTH = 15, MOST_THREADS = 64, BUFFERS_IN_USE = 64, BATCHES_PER_READING = 100 };
enum task { TASK_SET, TASK_LAUNCH, TASK_CREATE, TASKS };

struct worker {
    _Alignas(64) pthread_t thread;
    struct lane lane;
    cl_mem buffers[BUFFERS_IN_USE];
    double cost[TASKS];
};

static double seconds;
static pthread_barrier_t together;

/* A launch bears its share of the clFinish, which is where its record and its event are let go. */
__attribute__((always_inline)) static inline void run_batch(struct worker *worker, enum task task)
{
    struct lane *lane = &worker->lane;
    for (int i = 0; task == TASK_SET && i < STEP_BATCH / 2; i++) {
        lane->buffer = worker->buffers[i % BUFFERS_IN_USE];
        step_set(lane, i);
    }
    for (int i = 0; task == TASK_LAUNCH && i < STEP_BATCH; i++)
        step_launch(lane, NULL);
    if (task == TASK_LAUNCH)
        MUST(clFinish(lane->queue));
    for (int i = 0; task == TASK_CREATE && i < STEP_BATCH; i++)
        MUST(clReleaseMemObject(clCreateBuffer(probe.context, CL_MEM_READ_WRITE, 64, NULL, NULL)));
}

__attribute__((always_inline)) static inline double time_task(struct worker *worker, enum task task)
{
    double start = 0, until = 0;
    long readings = -1; /* the first pass warms up */
    do {
        for (int i = 0; i < BATCHES_PER_READING; i++)
            run_batch(worker, task);
        if (++readings == 0) {
            pthread_barrier_wait(&together);
            until = step_clock(CLOCK_MONOTONIC) + seconds * 1e9;
            start = step_clock(CLOCK_THREAD_CPUTIME_ID);
        }
    } while (readings == 0 || step_clock(CLOCK_MONOTONIC) < until);
    return (step_clock(CLOCK_THREAD_CPUTIME_ID) - start) / (readings * BATCHES_PER_READING * STEP_BATCH);
}

/* Counts its frames, since the C library's share of them varies. */
__attribute__((noinline)) static void *work_at_depth(void *argument)
{
    struct worker *worker = argument;
    void *frames[DEPTH];
    if (backtrace(frames, DEPTH) < DEPTH)
        return work_at_depth(worker);
    for (enum task task = 0; task < TASKS; task++)
        worker->cost[task] = time_task(worker, task);
    return NULL;
}

/* The buffers in use are spread over all that are live; the others are never touched again. */
static void create_buffers(struct worker *worker, long count)
{
    count = count < BUFFERS_IN_USE ? BUFFERS_IN_USE : count;
    for (long i = 0; i < count; i++)
        worker->buffers[i * BUFFERS_IN_USE / count] = step_buffer(probe.context);
}

int main(int argc, char **argv)
{
    static struct worker workers[MOST_THREADS];
    static const char *const names[TASKS] = {"set", "launch", "create"};
    int threads = argc == 4 ? (int)step_number(argv[1]) : 0;
    if (threads < 1 || threads > MOST_THREADS) {
        fprintf(stderr, "usage: %s THREADS LIVE_BUFFERS SECONDS\n", argv[0]);
        return 2;
    }
    seconds = step_number(argv[3]);
    probe_open();
    cl_program program = step_program(probe.context);
    pthread_barrier_init(&together, NULL, threads);
    for (int i = 0; i < threads; i++) {
        workers[i].lane = step_open_lane(probe.context, program, "empty");
        create_buffers(&workers[i], (long)step_number(argv[2]) / threads);
    }
    for (int i = 0; i < threads; i++)
        workers[i].thread = probe_thread(work_at_depth, &workers[i]);
    for (int i = 0; i < threads; i++)
        pthread_join(workers[i].thread, NULL);

    for (enum task task = 0; task < TASKS; task++) {
        double total = 0;
        for (int i = 0; i < threads; i++)
            total += workers[i].cost[task];
        printf("%s=%.1f\n", names[task], total / threads);
    }
    probe_print("peak_kib", step_peak_kib());
    return 0;
}
