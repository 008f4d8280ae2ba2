#include "blame/crash_report.h"

#include "base/process.h"
#include "blame/fault_message.h"
#include "blame/out_of_memory.h"
#include "common/options.h"
#include "history/poll.h"
#include "stack/symbols.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_BYTES = 2 * 1024 * 1024, POLL_SECONDS = 2, REPORT_SECONDS = 10, NO_CRASH_OF_OURS = 3 };

/* Each attempt asks less of a damaged process than the one before. A lock that another thread held at the
 * moment of one copy is usually free at the next. */
static const struct attempt {
    bool inquest, symbols;
} attempts[] = {{true, true}, {true, true}, {true, false}, {false, false}};

struct job {
    const struct crash *crash;
    struct attempt attempt;
};

static void give_up(int number)
{
    (void)number;
    _exit(1);
}

static void isolate(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGALRM};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        sigaction(fatal[i], &(struct sigaction){.sa_handler = give_up}, NULL);
        sigdelset(&blocked, fatal[i]);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    lock_era++;
    thread_state.activity = ACTIVITY_OWN;
    options.trap = false;
}

static struct symptom symptom_of(const struct crash *crash)
{
    struct symptom symptom = {.signal = crash->signal};
    if (crash->place == CRASH_IN_DRIVER && crash->thread.activity == ACTIVITY_FORWARD)
        symptom.site = (struct site){crash->thread.call, stack_here(crash->thread.here)};
    return symptom;
}

static bool blame_command(const struct crash *crash, struct inquiry inquiry, const char *kernel)
{
    struct evidence *evidence =
        evidence_collect((struct evidence_filter){.cpu_only = true, .kernel = kernel});
    struct verdict verdict = evidence ? verdict_from(evidence, inquiry) : (struct verdict){0};
    if (!verdict.count)
        return false;
    struct filed *predicted = verdict.count == 1 ? verdict.suspects[0]->command.suspect : NULL;
    if (predicted && crash->place == CRASH_IN_DRIVER) {
        report_confirm(predicted, symptom_of(crash));
        return true;
    }
    if (crash->place == CRASH_IN_DRIVER && verdict.count == 1)
        verdict.certainty = CERTAINTY_LIKELY;
    struct finding *finding = fault_message_for_verdict(&verdict, inquiry);
    if (crash->place == CRASH_IN_DRIVER && verdict.suspects[0]->command.kind != COMMAND_TRANSFER)
        finding_detail(finding, "not proven: the crash was in the driver's own code");
    if (crash->place == CRASH_IN_DRIVER && process_exiting)
        finding_detail(finding,
                       "the process was exiting with this command unfinished, which drivers may not survive: "
                       "call clFinish first");
    if (finding)
        finding->symptom = symptom_of(crash);
    report_file(finding);
    return true;
}

static int examine(void *argument)
{
    const struct job *job = argument;
    const struct crash *crash = job->crash;
    isolate();
    if (!job->attempt.symbols)
        symbols_disable();
    bool in_call = crash->place == CRASH_IN_DRIVER && crash->thread.activity == ACTIVITY_FORWARD;
    alarm(POLL_SECONDS);
    atomic_uint answers = 0;
    if (job->attempt.inquest && !in_call)
        poll_after_error(NULL, &answers);
    alarm(REPORT_SECONDS);
    crash->before_report();
    struct inquiry inquiry = {.answered = job->attempt.inquest, .crashed = true};
    if (in_call && crash->thread.suspect)
        report_confirm(crash->thread.suspect, symptom_of(crash));
    else if (in_call)
        report_file(out_of_memory_unexplained(NULL, symptom_of(crash)));
    else if (!(*crash->kernel.string && blame_command(crash, inquiry, crash->kernel.string)) &&
             !blame_command(crash, inquiry, NULL))
        _exit(NO_CRASH_OF_OURS);
    _exit(0);
}

/* With no exit signal, the program's own SIGCHLD handler and wait calls never see the copy. */
static int examine_in_copy(struct job *job, char *stack)
{
    int status = 0;
    pid_t copy = clone(examine, stack + STACK_BYTES, 0, job);
    while (copy > 0 && syscall(SYS_wait4, copy, &status, __WALL, NULL) < 0 && errno == EINTR)
        continue;
    return copy > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

void crash_report_write(const struct crash *crash)
{
    static struct lock lock;
    static bool reported;
    if (process_id() != getpid())
        return;
    lock_take(&lock);
    char *stack = reported
                      ? MAP_FAILED
                      : mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack != MAP_FAILED) {
        int status = 1;
        for (size_t i = 0; i < COUNT_OF(attempts) && status == 1; i++)
            status = examine_in_copy(&(struct job){crash, attempts[i]}, stack);
        reported = status != NO_CRASH_OF_OURS;
        munmap(stack, STACK_BYTES);
    }
    lock_drop(&lock);
}
