/* Crashes that are the host's own, and programs that handle SIGSEGV themselves. */
#include "helper.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE 4096
#define STATUS_FROM_HANDLER 7

static volatile char *guarded;
static volatile sig_atomic_t recoveries;

static void crash_in_callback(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
    *guarded = 1;
}

/* As a runtime with a garbage collector does: faults on its own page are routine, others are fatal. */
static void recover(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    if (info->si_addr != guarded)
        _exit(STATUS_FROM_HANDLER);
    mprotect((void *)guarded, PAGE, PROT_READ | PROT_WRITE);
    recoveries++;
}

static void handle_faults(void)
{
    struct sigaction action = {.sa_sigaction = recover, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
}

static void start_long_kernel(void)
{
    helper_launch(probe.queue, helper_held(), NULL, NULL);
    helper_await_held();
}

/* A second launch is in flight when the first one's callback crashes. */
static void launch_with_crashing_callback(void)
{
    cl_kernel kernel = helper_scatter(NULL, 0);
    cl_event blocker = helper_user_event(), done;
    helper_launch(probe.queue, kernel, blocker, &done);
    helper_launch(probe.queue, kernel, NULL, NULL);
    CHECK(clSetEventCallback(done, CL_COMPLETE, crash_in_callback, NULL));
    CHECK(clSetUserEventStatus(blocker, CL_COMPLETE));
    CHECK(clFlush(probe.queue));
    for (;;)
        pause();
}

static void fault_and_recover(void)
{
    start_long_kernel();
    for (int i = 0; i < 3; i++) {
        mprotect((void *)guarded, PAGE, PROT_NONE);
        *guarded = 1;
    }
    helper_release_held(false);
    helper_print("recoveries", recoveries);
}

int main(int argc, char **argv)
{
    probe_parse(argc, argv, "own abort callback handler-before handler-after handler-and-kernel");
    guarded = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (probe_is("handler-before") || probe_is("handler-and-kernel"))
        handle_faults();
    probe_open();
    helper_warm_up();
    if (probe_is("handler-after"))
        handle_faults();

    if (probe_is("own") || probe_is("abort"))
        start_long_kernel();
    if (probe_is("own"))
        *guarded = 1;
    if (probe_is("abort"))
        abort();
    if (probe_is("callback"))
        launch_with_crashing_callback();
    if (probe_is("handler-before") || probe_is("handler-after"))
        fault_and_recover();
    if (probe_is("handler-and-kernel"))
        helper_launch(probe.queue, helper_scatter(NULL, FAR_OFFSET), NULL, NULL);
    return helper_end();
}
