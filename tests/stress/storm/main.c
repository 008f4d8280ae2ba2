#include "storm.h"

#include <string.h>
#include <unistd.h>

enum { MOST_THREADS = 16, DEAD_DEVICE = -9999 };

struct storm storm;

void storm_expect(cl_int code, const char *call)
{
    bool of_dead_device =
        code == CL_OUT_OF_RESOURCES || code == CL_INVALID_COMMAND_QUEUE || code == DEAD_DEVICE;
    if (of_dead_device && (storm.far_launch || storm.killed_launch)) {
        storm.dead = true;
    } else if (code != CL_SUCCESS) {
        fprintf(stderr, "%s returned %d\n", call, code);
        _exit(1);
    }
}

static bool take_word(const char *word)
{
    static const char *const features[] = {"queues",       "handover", "callbacks",
                                           "gates",        "contexts", "shared-queue",
                                           "out-of-order", "forks",    "calling-forks"};
    for (unsigned bit = 0; bit < sizeof features / sizeof *features; bit++) {
        if (strcmp(word, features[bit]) == 0) {
            storm.features |= 1u << bit;
            return true;
        }
    }
    return sscanf(word, "far=%ld", &storm.far_launch) == 1;
}

static void run_workers(struct realm *realms, int realm_count, uint64_t seed, int threads, long launches)
{
    struct worker workers[MOST_THREADS];
    for (int i = 0; i < threads; i++) {
        workers[i] = (struct worker){
            .dice = seed * MOST_THREADS + i, .launches = launches, .realm = &realms[i % realm_count]};
        if (pthread_create(&workers[i].thread, NULL, actions_run, &workers[i]) != 0)
            abort();
    }
    for (int i = 0; i < threads; i++)
        pthread_join(workers[i].thread, NULL);
    while (storm.callbacks_due)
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
    storm.killed_launch = killed ? atol(killed) : 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    probe_open();

    static struct realm realms[2];
    int realm_count = storm.features & FEATURE_CONTEXTS ? 2 : 1;
    for (int i = 0; i < realm_count; i++)
        realm_open(&realms[i]);
    run_workers(realms, realm_count, strtoull(argv[1], NULL, 10), threads, atol(argv[3]));
    long missing = 0;
    for (int i = 0; i < realm_count; i++)
        missing += realms[i].expected_tally - realm_close(&realms[i]);

    printf("pid=%d\nlaunches=%ld\nmissing=%ld\ndead=%d\nspared=%d\n", (int)getpid(), launch_count(), missing,
           storm.dead, storm.spared);
    EXPECT(clReleaseCommandQueue(probe.queue));
    EXPECT(clReleaseContext(probe.context));
    return 0;
}
