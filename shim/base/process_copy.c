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
#include <time.h>
#include <unistd.h>

enum { STACK_BYTES = 2 * 1024 * 1024 };

bool process_copy_is_this;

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

/* SIGKILL, because libunwind blocks all other signals while it waits for the dynamic linker's lock. The C
 * library's functions for timers may call malloc. */
void process_copy_allow(unsigned seconds)
{
    static int timer = -1;
    if (timer < 0)
        syscall(SYS_timer_create, CLOCK_MONOTONIC,
                &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL}, &timer);
    syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){.it_value.tv_sec = seconds}, NULL);
}

static int run_in_copy(void *argument)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE};
    const struct job *job = argument;
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        sigaction(fatal[i], &(struct sigaction){.sa_handler = give_up}, NULL);
        sigdelset(&blocked, fatal[i]);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    process_copy_is_this = true;
    lock_reset_all();
    thread_state.activity = ACTIVITY_OWN;
    options.trap = false;
    process_copy_allow(job->seconds);
    _exit(job->body(job->argument));
}

/* With no exit signal, the program's own SIGCHLD handler and wait calls never see the copy. */
static int await_result(pid_t copy)
{
    int status = 0;
    while (copy > 0 && syscall(SYS_wait4, copy, &status, __WALL, NULL) < 0 && errno == EINTR)
        continue;
    return copy > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : PROCESS_COPY_FAILED;
}

int process_copy_run(int (*body)(void *), void *argument, unsigned seconds)
{
    char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED)
        return PROCESS_COPY_FAILED;
    int result =
        await_result(clone(run_in_copy, stack + STACK_BYTES, 0, &(struct job){body, argument, seconds}));
    munmap(stack, STACK_BYTES);
    return result;
}

int process_copy_run_on_this_stack(int (*body)(void *), void *argument, unsigned seconds)
{
    pid_t copy = (pid_t)syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
    return copy ? await_result(copy) : run_in_copy(&(struct job){body, argument, seconds});
}
