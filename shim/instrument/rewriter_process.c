/* A child that calls execve always signals its end with SIGCHLD. So the rewriter is the child of a
 * supervisor: a process that shares our memory, never calls execve, and ends with no signal. The supervisor
 * also holds the deadline. Both run on this thread's thread-local storage, so they make raw system calls and
 * nothing else.
 */
#include "instrument/rewriter_process.h"

#include "base/module.h"
#include "common/cl_names.h"
#include "common/clock.h"
#include "common/heap.h"
#include "common/options.h"
#include "instrument/protocol_io.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* The C library's other name for clone, which sanitizers do not take for a fork. */
int __clone(int (*body)(void *), void *stack, int flags, void *argument, ...);

#define IN_CHILD __attribute__((no_sanitize("address", "thread", "undefined")))

enum { STACK_BYTES = 64 << 10, KERNEL_SIGSET_BYTES = 8, NOT_STARTED = 127 };

struct job {
    char *arguments[2], *environment[2];
    int request, reply;
    struct timespec time_limit;
    int status; /* as wait gives it */
    bool too_slow;
    char stacks[2][STACK_BYTES];
};

static bool locate(struct strbuf *path, struct stat *status, struct strbuf *why)
{
    static const char *const places[] = {"clblame-rewriter", "../libexec/clblame/clblame-rewriter"};
    const struct module *own = module_at(places);
    for (size_t i = 0; own && i < COUNT_OF(places); i++) {
        strbuf_printf(path, "%.*s%s", (int)(strlen(own->path) - strlen(own->name)), own->path, places[i]);
        if (stat(strbuf_string(path), status) == 0)
            return true;
        strbuf_free(path);
    }
    strbuf_add(why,
               "this mode is missing, as clblame-rewriter is neither beside the library nor in "
               "../libexec/clblame; install libclang 14 or later with its headers, and build clblame again");
    return false;
}

bool rewriter_process_identify(struct strbuf *identity, struct strbuf *why)
{
    struct strbuf path = {0};
    struct stat status;
    bool found = locate(&path, &status, why);
    if (found)
        strbuf_printf(identity, "%lld %lld.%ld", (long long)status.st_size, (long long)status.st_mtim.tv_sec,
                      status.st_mtim.tv_nsec);
    strbuf_free(&path);
    return found;
}

IN_CHILD static void *stack_top(char *stack)
{
    return stack + STACK_BYTES - (uintptr_t)stack % 16 - 16;
}

IN_CHILD static void keep_only_own_descriptors(const struct job *job)
{
    long request = syscall(SYS_fcntl, job->request, F_DUPFD, 3),
         reply = syscall(SYS_fcntl, job->reply, F_DUPFD, 3);
    syscall(SYS_dup3, request, STDIN_FILENO, 0);
    syscall(SYS_dup3, reply, STDOUT_FILENO, 0);
    struct rlimit64 limit;
    if (syscall(SYS_close_range, STDERR_FILENO, ~0u, 0) != 0 &&
        syscall(SYS_prlimit64, 0, RLIMIT_NOFILE, NULL, &limit) == 0)
        for (rlim64_t descriptor = STDERR_FILENO; descriptor < limit.rlim_cur; descriptor++)
            syscall(SYS_close, descriptor);
    syscall(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY);
}

IN_CHILD static int become_rewriter(void *closure)
{
    static const struct rlimit64 no_core;
    struct job *job = closure;
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_prlimit64, 0, RLIMIT_CORE, &no_core, NULL);
    syscall(SYS_execve, job->arguments[0], job->arguments, job->environment);
    return NOT_STARTED;
}

IN_CHILD static int supervise(void *closure)
{
    /* The program may ignore SIGCHLD, and then there would be no status to wait for. */
    static const uint64_t default_action[4], child_ended = UINT64_C(1) << (SIGCHLD - 1);
    struct job *job = closure;
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_rt_sigaction, SIGCHLD, default_action, NULL, KERNEL_SIGSET_BYTES);
    keep_only_own_descriptors(job);
    int child = __clone(become_rewriter, stack_top(job->stacks[1]), CLONE_VM | CLONE_VFORK | SIGCHLD, job);
    while (child > 0 && syscall(SYS_wait4, child, &job->status, job->too_slow ? 0 : WNOHANG, NULL) == 0) {
        const struct timespec *time_limit =
            job->time_limit.tv_sec || job->time_limit.tv_nsec ? &job->time_limit : NULL;
        job->too_slow =
            syscall(SYS_rt_sigtimedwait, &child_ended, NULL, time_limit, KERNEL_SIGSET_BYTES) < 0 &&
            errno != EINTR;
        if (job->too_slow)
            syscall(SYS_kill, child, SIGKILL);
    }
    return 0;
}

static void run_job(struct job *job)
{
    /* The program's handlers must not run in the supervisor. */
    const uint64_t all = UINT64_MAX;
    uint64_t before;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, KERNEL_SIGSET_BYTES);
    int supervisor = __clone(supervise, stack_top(job->stacks[0]), CLONE_VM, job);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, KERNEL_SIGSET_BYTES);
    while (supervisor > 0 && syscall(SYS_wait4, supervisor, NULL, __WCLONE, NULL) < 0 && errno != ECHILD)
        continue;
}

static bool explain(const struct job *job, struct strbuf *why)
{
    if (job->too_slow)
        strbuf_printf(why, "the rewriter took longer than %s; CLBLAME_REWRITE_SECONDS sets that limit",
                      phrase_seconds(options.rewrite).string);
    else if (WIFSIGNALED(job->status))
        strbuf_printf(why, "the rewriter crashed with %s; please report this, with the kernel's source",
                      names_signal(WTERMSIG(job->status)).string);
    else if (WEXITSTATUS(job->status) == NOT_STARTED)
        strbuf_printf(why, "%s could not be started; see whether ldd finds its libclang", job->arguments[0]);
    else if (job->status)
        strbuf_printf(why, "the rewriter failed with status %d; please report this, with the kernel's source",
                      WEXITSTATUS(job->status));
    return !job->too_slow && !job->status;
}

static bool exchange(struct job *job, const struct strbuf *request, struct strbuf *reply, struct strbuf *why)
{
    job->request = memfd_create("clblame-request", MFD_CLOEXEC);
    job->reply = memfd_create("clblame-reply", MFD_CLOEXEC);
    bool passed = job->request >= 0 && job->reply >= 0 && protocol_io_write(request, job->request);
    if (passed)
        run_job(job);
    bool succeeded = passed && explain(job, why);
    if (!passed || (succeeded && !protocol_io_read(reply, job->reply))) {
        strbuf_add(why, "there was no memory or descriptor left for talking to the rewriter");
        succeeded = false;
    }
    if (job->request >= 0)
        close(job->request);
    if (job->reply >= 0)
        close(job->reply);
    return succeeded;
}

bool rewriter_process_run(const struct strbuf *request, struct strbuf *reply, struct strbuf *why)
{
    struct strbuf path = {0}, search = {0};
    struct stat status;
    struct job *job = locate(&path, &status, why) ? heap_alloc(sizeof *job) : NULL;
    bool succeeded = false;
    if (job) {
        if (getenv("LD_LIBRARY_PATH"))
            strbuf_printf(&search, "LD_LIBRARY_PATH=%s", getenv("LD_LIBRARY_PATH"));
        job->arguments[0] = path.bytes;
        job->environment[0] = search.bytes;
        job->time_limit =
            (struct timespec){(time_t)(options.rewrite / SECOND), (long)(options.rewrite % SECOND)};
        job->status = W_EXITCODE(NOT_STARTED, 0);
        succeeded = exchange(job, request, reply, why);
    }
    heap_free(job);
    strbuf_free(&path);
    strbuf_free(&search);
    return succeeded;
}
