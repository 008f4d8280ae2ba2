/* PoCL is slow to compile a launch, behind one that needs no compile. Where it loads the compiled code,
 * clblame's stopped clock (tests/stress/fault_injection/clock.c) is moved on until the log has a word of it.
 *
 * quick:      the kernel then ends at once.
 * with-event: the same, and the program asks for its event.
 * endless:    with its event, it runs until there is a finding. The seconds until then are printed. */
#include "helper.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { STEP_MS = 250, MOST_STEPS = 1000 };

static const char *_Atomic slow_file;
static atomic_uint compiles;

/* The pause lets the monitor thread see most steps. No result depends on its length. */
static void advance_clock(void)
{
    void (*advance)(unsigned) = dlsym(RTLD_DEFAULT, "clblame_test_advance_clock");
    advance(STEP_MS);
    helper_sleep(0.01);
}

static bool log_has(const char *words)
{
    char name[64], line[512];
    snprintf(name, sizeof name, "clblame.slow_compile.%d.log", getpid());
    FILE *log = fopen(name, "r");
    bool found = false;
    while (log && !found && fgets(line, sizeof line, log))
        found = strstr(line, words);
    if (log)
        fclose(log);
    return found;
}

void *dlopen(const char *file, int mode)
{
    if (file && slow_file && strstr(file, slow_file)) {
        compiles++;
        for (int i = 0; i < MOST_STEPS && !clblame_findings() && !log_has("has not started"); i++)
            advance_clock();
    }
    void *(*next)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
    return next(file, mode);
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "quick with-event endless");
    helper_warm_up();
    bool is_endless = probe_is("endless");
    cl_kernel kernel = is_endless ? helper_held() : helper_spinner(0);
    cl_event done = NULL;
    slow_file = is_endless ? "/hold.so" : "/spin.so";
    helper_launch(probe.queue, helper_scatter(NULL, 0), NULL, NULL);
    helper_launch(probe.queue, kernel, NULL, probe_is("quick") ? NULL : &done); /* @slow */
    if (is_endless) {
        helper_await_held();
        int steps = 0;
        for (; !clblame_findings(); steps++)
            advance_clock();
        helper_release_held(false);
        printf("seconds=%d\n", steps * STEP_MS / 1000);
    }
    CHECK(clFinish(probe.queue));
    if (done)
        CHECK(clReleaseEvent(done));
    printf("compiles=%u\n", compiles);
    return helper_end();
}
