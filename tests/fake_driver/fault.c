/* Turns the crash of a kernel on one of PoCL's worker threads into the death of the device. */
#include "engine.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define THREAD_NAME_SIZE 16
static const char worker_name[] = "simgpu-core";
static struct sigaction earlier_segv, earlier_bus;

static void on_fault(int number, siginfo_t *info, void *context)
{
    char name[THREAD_NAME_SIZE] = "";
    prctl(PR_GET_NAME, name);
    if (strcmp(name, worker_name) == 0) {
        /* The thread was in a kernel and holds no lock. It stays here, so the kernel never ends. */
        engine_kill();
        for (;;)
            pause();
    }

    const struct sigaction *earlier = number == SIGSEGV ? &earlier_segv : &earlier_bus;
    if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN) {
        sigaction(number, earlier, NULL);
        raise(number);
    } else if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(number, info, context);
    } else {
        earlier->sa_handler(number);
    }
}

void fault_catch_in_workers(void (*start)(void))
{
    /* Asked first, to pass over the handlers that PoCL's LLVM installs while it starts. */
    sigaction(SIGSEGV, NULL, &earlier_segv);
    sigaction(SIGBUS, NULL, &earlier_bus);

    /* A thread inherits its name, which is how the handler knows a worker. */
    char own_name[THREAD_NAME_SIZE] = "";
    prctl(PR_GET_NAME, own_name);
    prctl(PR_SET_NAME, worker_name);
    start();
    prctl(PR_SET_NAME, own_name);

    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}
