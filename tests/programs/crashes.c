/* Signals that end a program, whoever is at fault, and programs that handle signals themselves. */
#include "helper.h"

#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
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
    helper_launch(probe.queue, helper_held(), NULL, NULL); /* @held */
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

static void *crash_in_library(void *unused)
{
    static volatile size_t size = PAGE;
    memset((void *)guarded, 1, size); /* @thread */
    return unused;
}

static void (*earlier_handler)(int);

static void call_earlier_handler(int number)
{
    if (earlier_handler != SIG_DFL && earlier_handler != SIG_IGN)
        earlier_handler(number);
    recoveries++;
}

static void survive_termination(void)
{
    start_long_kernel();
    struct sigaction earlier;
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = call_earlier_handler}, &earlier);
    earlier_handler = earlier.sa_handler;
    raise(SIGTERM);
    helper_release_held(false);
    helper_print("recoveries", recoveries);
}

static int fault_and_stay(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)object, (void)size, (void)unused;
    helper_release_held(true);
    while (pause() != 0)
        continue;
    return 0;
}

static void *load_from_pipe(void *path)
{
    return dlopen(path, RTLD_NOW);
}

/* The dynamic linker has two locks. Opening a pipe for writing returns once dlopen has opened it too. */
static void fault_while_loader_is_locked(void)
{
    start_long_kernel();
    if (probe_is("in-iteration"))
        dl_iterate_phdr(fault_and_stay, NULL);
    mkfifo("library", 0600);
    probe_thread(load_from_pipe, "./library");
    if (fopen("library", "w"))
        fault_and_stay(NULL, 0, NULL);
}

/* The kernel writes 4 GiB past the end, where these reserved pages make sure that it faults. */
static void fault_beside_known_memory(void)
{
    const cl_long beyond = (cl_long)1 << 32;
    char *host = mmap(NULL, 2 * beyond, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    mprotect(host, PAGE, PROT_READ | PROT_WRITE);
    cl_mem buffer = clCreateBuffer(probe.context, CL_MEM_USE_HOST_PTR, PAGE, host, NULL); /* @buffer */
    cl_kernel kernel = helper_scatter(buffer, (PAGE + beyond) / (cl_long)sizeof(float));
    if (probe_is("svm"))
        CHECK(clSetKernelArgSVMPointer(kernel, 0, clSVMAlloc(probe.context, 0, PAGE, PAGE))); /* @svm */
    helper_launch(probe.queue, kernel, NULL, NULL);                                           /* @beside */
}

int main(int argc, char **argv)
{
    probe_parse(argc, argv,
                "own abort thread terminated callback handler-before handler-after handler-and-kernel "
                "chained in-iteration in-dlopen svm host-pointer");
    guarded = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (probe_is("handler-before") || probe_is("handler-and-kernel"))
        handle_faults();
    probe_open();
    /* Without the handler of PoCL's compiler, which ends the program when it is called. */
    if (probe_is("chained") && helper_scatter(NULL, 0))
        signal(SIGTERM, SIG_DFL);
    helper_warm_up();
    if (probe_is("handler-after"))
        handle_faults();

    if (probe_is("own") || probe_is("abort") || probe_is("thread") || probe_is("terminated"))
        start_long_kernel();
    if (probe_is("own"))
        *guarded = 1; /* @own */
    if (probe_is("abort"))
        abort(); /* @abort */
    if (probe_is("thread"))
        pthread_join(probe_thread(crash_in_library, NULL), NULL);
    if (probe_is("terminated"))
        kill(getpid(), SIGTERM);
    if (probe_is("callback"))
        launch_with_crashing_callback();
    if (probe_is("handler-before") || probe_is("handler-after"))
        fault_and_recover();
    if (probe_is("handler-and-kernel"))
        helper_launch(probe.queue, helper_scatter(NULL, FAR_OFFSET), NULL, NULL);
    if (probe_is("chained"))
        survive_termination();
    if (probe_is("in-iteration") || probe_is("in-dlopen"))
        fault_while_loader_is_locked();
    if (probe_is("svm") || probe_is("host-pointer"))
        fault_beside_known_memory();
    return helper_end();
}
