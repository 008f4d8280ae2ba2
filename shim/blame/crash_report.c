#include "blame/crash_report.h"

#include "base/process.h"
#include "base/process_copy.h"
#include "blame/fault_message.h"
#include "blame/unexplained.h"
#include "common/options.h"
#include "history/poll.h"
#include "report/open_failure.h"
#include "stack/symbols.h"

#include <unistd.h>

enum { POLL_SECONDS = 2, REPORT_SECONDS = 10, NO_CRASH_OF_OURS = 3 };

/* Each attempt asks less of a damaged process than the one before. A lock that another thread held at the
 * moment of one copy is usually free at the next. */
static const struct attempt {
    bool ask_driver, symbols;
} attempts[] = {{true, true}, {true, true}, {true, false}, {false, false}};

struct job {
    const struct crash *crash;
    struct attempt attempt;
};

static struct symptom symptom_of(const struct crash *crash)
{
    struct symptom symptom = {.signal = crash->signal};
    if (crash->place == CRASH_IN_DRIVER && crash->activity == ACTIVITY_FORWARD)
        symptom.site = (struct site){crash->call.name, stack_here(crash->call.here)};
    return symptom;
}

static bool blame_command(const struct crash *crash, struct inquiry inquiry, const char *kernel)
{
    struct evidence *evidence = evidence_collect(NULL);
    inquiry.kernel = kernel;
    struct verdict verdict = evidence ? verdict_from(evidence, inquiry) : (struct verdict){0};
    if (!verdict.count)
        return false;
    struct filed *predicted = verdict.count == 1 ? report_find(verdict.suspects->command.suspect_key) : NULL;
    if (predicted && crash->place == CRASH_IN_DRIVER) {
        report_confirm(predicted, symptom_of(crash));
        return true;
    }
    struct finding *finding = fault_message_for_verdict(&verdict, inquiry);
    if (crash->place == CRASH_IN_DRIVER && process_exiting)
        finding_detail(finding,
                       "the process was exiting with this command unfinished, which drivers may not survive: "
                       "call clFinish first");
    if (finding)
        finding->symptom = symptom_of(crash);
    report_file(finding);
    return true;
}

static int write_report(void *argument)
{
    const struct job *job = argument;
    const struct crash *crash = job->crash;
    if (!job->attempt.symbols)
        symbols_disable();
    bool in_call = crash->place == CRASH_IN_DRIVER && crash->activity == ACTIVITY_FORWARD;
    if (job->attempt.ask_driver && !in_call)
        poll_after_crash();
    alarm(REPORT_SECONDS);
    if (crash->before_report)
        crash->before_report();
    struct inquiry inquiry = {.answered = job->attempt.ask_driver,
                              .serial = options.sync,
                              .crash =
                                  crash->place == CRASH_IN_DRIVER ? CRASHED_IN_DRIVER : CRASHED_IN_KERNEL};
    if (in_call && crash->call.suspect)
        report_confirm(crash->call.suspect, symptom_of(crash));
    else if (in_call)
        report_file(unexplained_finding(NULL, symptom_of(crash)));
    else if (!(*crash->kernel.string && blame_command(crash, inquiry, crash->kernel.string)) &&
             !blame_command(crash, inquiry, NULL))
        return NO_CRASH_OF_OURS;
    return 0;
}

void crash_report_write(const struct crash *crash)
{
    static struct lock lock;
    static bool reported;
    if (process_id() != getpid())
        return;
    lock_take(&lock);
    evidence_save_marks(true);
    int status = PROCESS_COPY_FAILED;
    for (size_t i = 0; !reported && i < COUNT_OF(attempts) && status == PROCESS_COPY_FAILED; i++)
        status = process_copy_run(write_report, &(struct job){crash, attempts[i]}, POLL_SECONDS);
    reported |= status != NO_CRASH_OF_OURS;
    evidence_save_marks(false);
    lock_drop(&lock);
}

static int raise_open_failures(void *unused)
{
    (void)unused;
    open_failure_settle(false);
    return 0;
}

void crash_report_raise_open_failures(void)
{
    static atomic_bool raised;
    if (open_failure_count && process_id() == getpid() && !atomic_exchange(&raised, true))
        process_copy_run(raise_open_failures, NULL, REPORT_SECONDS);
}
