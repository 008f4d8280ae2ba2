#include "workload.h"

#include <string.h>
#include <unistd.h>

enum { MOST_THREADS = 16, DEAD_DEVICE = -9999 };

struct workload workload;

void workload_expect(cl_int code, const char *call)
{
    bool of_dead_device =
        code == CL_OUT_OF_RESOURCES || code == CL_INVALID_COMMAND_QUEUE || code == DEAD_DEVICE;
    if (of_dead_device && (workload.far_launch || workload.killed_launch)) {
        workload.dead = true;
    } else if (code != CL_SUCCESS) {
        fprintf(stderr, "%s returned %d\n", call, code);
        _exit(1);
    }
}

static bool take_word(const char *word)
{
    static const char *const features[] = {"queues",       "handover", "callbacks",
                                           "blockers",     "contexts", "shared-queue",
                                           "out-of-order", "forks",    "calling-forks"};
    for (unsigned bit = 0; bit < sizeof features / sizeof *features; bit++) {
        if (strcmp(word, features[bit]) == 0) {
            workload.features |= 1u << bit;
            return true;
        }
    }
    return sscanf(word, "far=%ld", &workload.far_launch) == 1;
}

static void run_workers(struct shared_state *shared_states, int shared_count, uint64_t seed, int threads,
                        long launches)
{
    struct worker workers[MOST_THREADS];
    for (int i = 0; i < threads; i++) {
        workers[i] = (struct worker){
            .rng = seed * MOST_THREADS + i, .launches = launches, .shared = &shared_states[i % shared_count]};
        workers[i].thread = probe_thread(actions_run, &workers[i]);
    }
    for (int i = 0; i < threads; i++)
        pthread_join(workers[i].thread, NULL);
    while (workload.callbacks_due)
        usleep(1000);
}

int main(int argc, char **argv)
{
    int threads = argc >= 4 ? atoi(argv[2]) : 0;
    bool understood = threads >= 1 && threads <= MOST_THREADS;
    for (int i = 4; i < argc; i++)
        understood = understood && take_word(argv[i]);
    if (!understood) {
        fprintf(stderr, "usage: %s SEED THREADS LAUNCHES_PER_THREAD [FEATURE...] [far=N]\n", argv[0]);
        return 2;
    }
    const char *killed = getenv("SIMGPU_KILL_AT_LAUNCH");
    workload.killed_launch = killed ? atol(killed) : 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    probe_open();

    static struct shared_state shared_states[2];
    int shared_count = workload.features & FEATURE_CONTEXTS ? 2 : 1;
    for (int i = 0; i < shared_count; i++)
        shared_state_open(&shared_states[i]);
    run_workers(shared_states, shared_count, strtoull(argv[1], NULL, 10), threads, atol(argv[3]));
    long missing = 0;
    for (int i = 0; i < shared_count; i++)
        missing += shared_states[i].expected_tally - shared_state_close(&shared_states[i]);

    printf("pid=%d\nlaunches=%ld\nmissing=%ld\ndead=%d\nspared=%d\n", (int)getpid(), launch_count(), missing,
           workload.dead, workload.spared);
    EXPECT(clReleaseCommandQueue(probe.queue));
    EXPECT(clReleaseContext(probe.context));
    return 0;
}
