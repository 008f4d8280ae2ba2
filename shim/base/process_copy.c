#include "base/process_copy.h"

#include "base/thread.h"
#include "common/lock.h"
#include "common/options.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_BYTES = 2 * 1024 * 1024 };

struct job {
    int (*body)(void *);
    void *argument;
    unsigned seconds;
};

static void give_up(int number)
{
    (void)number;
    _exit(PROCESS_COPY_FAILED);
}

static int run_in_copy(void *argument)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGALRM};
    const struct job *job = argument;
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        sigaction(fatal[i], &(struct sigaction){.sa_handler = give_up}, NULL);
        sigdelset(&blocked, fatal[i]);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    lock_reset_all();
    thread_state.activity = ACTIVITY_OWN;
    options.trap = false;
    alarm(job->seconds);
    _exit(job->body(job->argument));
}

/* With no exit signal, the program's own SIGCHLD handler and wait calls never see the copy. */
int process_copy_run(int (*body)(void *), void *argument, unsigned seconds)
{
    char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED)
        return PROCESS_COPY_FAILED;
    int status = 0;
    pid_t copy = clone(run_in_copy, stack + STACK_BYTES, 0, &(struct job){body, argument, seconds});
    while (copy > 0 && syscall(SYS_wait4, copy, &status, __WALL, NULL) < 0 && errno == EINTR)
        continue;
    munmap(stack, STACK_BYTES);
    return copy > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : PROCESS_COPY_FAILED;
}
