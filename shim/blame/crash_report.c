#include "blame/crash_report.h"

#include "base/process.h"
#include "base/process_copy.h"
#include "blame/crash_place.h"
#include "blame/device_loss.h"
#include "blame/fault_address.h"
#include "blame/fault_message.h"
#include "blame/hsa_fault.h"
#include "blame/signal_notice.h"
#include "blame/unexplained.h"
#include "common/options.h"
#include "history/poll.h"
#include "report/open_failure.h"
#include "stack/debuginfo.h"
#include "stack/symbols.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STEP_SECONDS = 2, REPORT_SECONDS = 8 };
enum { WROTE_FINDING = 0, WROTE_NOTICE = PROCESS_COPY_FAILED + 1, LEFT_TO_PROGRAM };

/* The steps that can fail in a damaged process, or block on a lock that another thread held at the moment of
 * the copy. A report can do without either. */
enum step { STEP_ASK_DRIVER, STEP_SYMBOLS, STEP_COUNT };

/* What the copies tell the handler, in memory that they share. */
struct shared {
    struct crash_frames frames;
    enum step step; /* the one that was begun last */
};

struct job {
    const struct crash *crash;
    struct shared *shared;
    unsigned failures[STEP_COUNT];
    struct crash_place place;
};

/* A lock that was held at one copy is usually free at the next. */
static bool begin_step(struct job *job, enum step step)
{
    enum { MOST_TRIES = 2 };
    job->shared->step = step;
    process_copy_allow(STEP_SECONDS);
    return job->failures[step] < MOST_TRIES;
}

static bool is_in_call(const struct job *job)
{
    return job->place.owner == CRASH_IN_DRIVER && job->crash->thread.activity == ACTIVITY_FORWARD;
}

static struct symptom symptom_of(const struct job *job)
{
    struct symptom symptom = {.signal = job->crash->signal};
    if (is_in_call(job)) {
        const struct crash_frames *frames = &job->shared->frames;
        const struct here *here = job->crash->call.here;
        int at = 0;
        while (at < frames->count && frames->at[at] != here->caller)
            at++;
        symptom.site = (struct site){job->crash->call.name,
                                     here->stack          ? here->stack
                                     : at < frames->count ? stack_from(frames->at + at, frames->count - at)
                                                          : stack_from((void *const *)&here->caller, 1)};
    }
    return symptom;
}

static void add_circumstances(struct finding *finding, const struct job *job, const struct verdict *verdict)
{
    hsa_fault_describe(finding);
    if (hsa_fault.kind == HSA_FAULT_MEMORY)
        fault_address_describe(finding, verdict, hsa_fault.page, true);
    else if (job->crash->has_address && job->place.owner == CRASH_IN_KERNEL)
        fault_address_describe(finding, verdict, (uintptr_t)job->crash->address, false);
    if (job->place.owner == CRASH_IN_DRIVER && process_exiting)
        finding_detail(finding,
                       "the process was exiting with this command unfinished, which drivers may not survive: "
                       "call clFinish first");
}

static bool blame_command(const struct job *job, struct inquiry inquiry)
{
    struct evidence *evidence = evidence_collect(NULL);
    struct verdict verdict = evidence ? verdict_from(evidence, inquiry) : (struct verdict){0};
    if (!verdict.count)
        return false;
    bool overflowed =
        verdict.count == 1 && job->place.owner == CRASH_IN_KERNEL && crash_place_overflowed_stack(job->crash);
    struct filed *predicted = verdict.count == 1 ? report_find(verdict.suspects->command.suspect_key) : NULL;
    bool in_driver = inquiry.crash == CRASHED_IN_DRIVER || verdict.suspects->command.kind == COMMAND_TRANSFER;
    if (predicted && (overflowed || in_driver)) {
        report_confirm(predicted, symptom_of(job));
        return true;
    }
    struct finding *finding =
        overflowed ? fault_message_stack_overflow(&verdict) : fault_message_for_verdict(&verdict, inquiry);
    if (!overflowed)
        add_circumstances(finding, job, &verdict);
    if (finding)
        finding->symptom = symptom_of(job);
    report_file(finding);
    return true;
}

static bool blame_kernel(const struct job *job, struct inquiry inquiry)
{
    inquiry.crash = CRASHED_IN_KERNEL;
    inquiry.kernel = job->place.kernel.string;
    if (*inquiry.kernel && blame_command(job, inquiry))
        return true;
    inquiry.kernel = NULL;
    return blame_command(job, inquiry);
}

/* A driver ends the process for a command's fault, for a bad argument of the call, or for its own reasons. */
static void blame_driver(const struct job *job, struct inquiry inquiry)
{
    const struct crash *crash = job->crash;
    bool own_thread = crash->thread.activity == ACTIVITY_PROGRAM;
    inquiry.crash = crash->thread.waiting ? ABORTED_IN_WAIT
                    : own_thread          ? ABORTED_ON_DRIVER_THREAD
                                          : ABORTED_IN_OTHER_CALL;
    bool may_be_fault = crash->signal == SIGABRT && !(own_thread && crash->thread.is_programs);
    bool predicted = is_in_call(job) && crash->call.suspect;
    if (may_be_fault && (!predicted || crash->thread.waiting) && blame_command(job, inquiry))
        return;
    inquiry.crash = CRASHED_IN_DRIVER;
    if (predicted)
        report_confirm(crash->call.suspect, symptom_of(job));
    else if (!((own_thread || crash->thread.waiting) && blame_command(job, inquiry)))
        report_file(unexplained_finding(NULL, symptom_of(job)));
}

static int write_report(void *argument)
{
    struct job *job = argument;
    const struct crash *crash = job->crash;
    if (!crash->from_outside)
        job->place = crash_place_find(crash, &job->shared->frames);
    if (hsa_fault.kind && crash->signal == SIGABRT && !crash->thread.is_programs)
        job->place.owner = CRASH_IN_DRIVER;
    if (crash->only_if_fatal && job->place.owner == CRASH_IN_PROGRAM)
        return LEFT_TO_PROGRAM;

    /* A thread that is in the middle of a call may hold the driver's locks. */
    bool may_ask = job->place.owner == CRASH_IN_KERNEL || crash->thread.activity == ACTIVITY_PROGRAM ||
                   crash->thread.waiting;
    struct inquiry inquiry = {.answered = begin_step(job, STEP_ASK_DRIVER) && may_ask,
                              .serial = options.sync};
    if (inquiry.answered)
        poll_after_crash();
    if (begin_step(job, STEP_SYMBOLS))
        debuginfo_load();
    else
        symbols_disable();
    process_copy_allow(REPORT_SECONDS);

    if (crash->before_report)
        crash->before_report();
    device_loss_file_held();
    if (job->place.owner == CRASH_IN_DRIVER)
        blame_driver(job, inquiry);
    else if (job->place.owner != CRASH_IN_KERNEL || !blame_kernel(job, inquiry)) {
        signal_notice_write(crash, &job->place, &job->shared->frames);
        return WROTE_NOTICE;
    }
    return WROTE_FINDING;
}

static int unwind(void *argument)
{
    const struct job *job = argument;
    crash_place_unwind(job->crash, &job->shared->frames);
    return 0;
}

static int try_until(const struct crash *crash, uint64_t deadline)
{
    enum { MOST_ATTEMPTS = 5 };
    struct job job = {
        crash, mmap(NULL, sizeof *job.shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    int result = PROCESS_COPY_FAILED;
    if (job.shared == MAP_FAILED)
        return result;
    job.shared->frames = (struct crash_frames){crash->code != NULL, {(void *)crash->code}};
    evidence_save_marks(true);
    if (!crash->from_outside)
        process_copy_run_on_this_stack(unwind, &job, STEP_SECONDS);
    for (int i = 0; i < MOST_ATTEMPTS && result == PROCESS_COPY_FAILED; i++) {
        bool is_last = i == MOST_ATTEMPTS - 1 || clock_now() > deadline;
        if (is_last)
            memset(job.failures, 0xff, sizeof job.failures);
        result = process_copy_run(write_report, &job, STEP_SECONDS);
        job.failures[job.shared->step]++;
        if (is_last)
            break;
    }
    evidence_save_marks(false);
    munmap(job.shared, sizeof *job.shared);
    return result;
}

bool crash_report_write(const struct crash *crash)
{
    static atomic_int reporter;
    static atomic_bool reported;
    uint64_t deadline = clock_now() + CRASH_REPORT_PATIENCE;
    if (process_id() != getpid() || reporter == gettid())
        return true;
    while (!atomic_compare_exchange_strong(&reporter, &(int){0}, gettid())) {
        if (clock_now() > deadline + CRASH_REPORT_PATIENCE)
            return true;
        clock_sleep(10 * MILLISECOND);
    }
    int result = reported ? WROTE_FINDING : try_until(crash, deadline);
    reported = result == WROTE_FINDING || result == PROCESS_COPY_FAILED;
    reporter = 0;
    return result != LEFT_TO_PROGRAM;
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
