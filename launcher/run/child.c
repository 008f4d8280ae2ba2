#include "run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t held, inherited_mask;
static struct sigaction inherited_child_action;

void child_hold_signals(void)
{
    sigfillset(&held);
    /* These stop the whole job, this process with it. */
    sigdelset(&held, SIGTTIN);
    sigdelset(&held, SIGTTOU);
    sigprocmask(SIG_BLOCK, &held, &inherited_mask);
    /* With SIGCHLD ignored there would be no status to wait for. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited_child_action);
}

static _Noreturn void become_program(char *const *command, pid_t launcher, int failures)
{
    /* SIGKILL cannot be passed on, and the program must not run on unseen after it. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != launcher)
        raise(SIGKILL);
    sigaction(SIGCHLD, &inherited_child_action, NULL);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
    execvp(command[0], command);
    int error = errno;
    _exit(write(failures, &error, sizeof error) < 0);
}

/* A terminal signals the whole job, so the program has those signals already. A hang-up is the exception:
 * it goes to the leader of the session alone. */
static bool is_for_program(const siginfo_t *signal, pid_t program)
{
    if (signal->si_code != SI_KERNEL)
        return signal->si_signo != SIGCHLD && signal->si_pid != program;
    if (signal->si_signo == SIGHUP)
        return getsid(0) == getpid();
    return signal->si_signo != SIGINT && signal->si_signo != SIGQUIT && signal->si_signo != SIGTSTP &&
           signal->si_signo != SIGWINCH;
}

static void raise_unblocked(int signal)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal);
    raise(signal);
    sigprocmask(SIG_UNBLOCK, &one, NULL);
    sigprocmask(SIG_BLOCK, &one, NULL);
}

static void wait_for(pid_t program, int *status)
{
    while (waitpid(program, status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(&held, &signal) < 0)
            continue;
        if (is_for_program(&signal, program))
            kill(program, signal.si_signo);
        /* The shell waits for this process to stop, not for the program. */
        if (signal.si_signo == SIGTSTP)
            raise_unblocked(SIGTSTP);
    }
}

int child_run(char *const *command, int *status)
{
    int failures[2];
    if (pipe2(failures, O_CLOEXEC) != 0)
        return errno;
    pid_t launcher = getpid(), program = fork();
    if (program == 0)
        become_program(command, launcher, failures[1]);
    int error = program < 0 ? errno : 0;
    close(failures[1]);
    if (program > 0 && read(failures[0], &error, sizeof error) != sizeof error)
        error = 0;
    close(failures[0]);
    if (program > 0)
        wait_for(program, status);
    return error;
}

void child_die_of(int signal)
{
    /* A core of the launcher would replace the program's. */
    prctl(PR_SET_DUMPABLE, 0);
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise_unblocked(signal);
    _exit(128 + signal);
}
