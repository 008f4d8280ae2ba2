#include "entry/lifecycle.h"

#include "api/observers.h"
#include "base/process.h"
#include "base/process_copy.h"
#include "base/thread.h"
#include "blame/crash_handler.h"
#include "blame/device_loss.h"
#include "capture/capture.h"
#include "check/checks.h"
#include "common/coverage.h"
#include "common/heap.h"
#include "common/options.h"
#include "entry/call_count.h"
#include "entry/load_options.h"
#include "hazard/observer.h"
#include "history/history.h"
#include "history/numbers.h"
#include "instrument/observer.h"
#include "instrument/outlines.h"
#include "instrument/source_store.h"
#include "instrument/uninitialized.h"
#include "report/log.h"
#include "report/open_failure.h"
#include "report/unchecked.h"
#include "stack/unwind.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

_Atomic enum stage lifecycle_stage;

static const struct observer *const all_observers[] = {&source_store_observer,
                                                       &instrument_observer,
                                                       &uninitialized_observer,
                                                       &capture_observer,
                                                       &hazard_observer,
                                                       &outlines_observer,
                                                       NULL};

static struct lock lock;
static uint64_t inherited_launches;

static void note_fork(void)
{
    lock_reset_all();
    if (lifecycle_stage != STAGE_COLD)
        lifecycle_stage = STAGE_FORKED;
}

static void start(void)
{
    crash_handler_note_start();
    process_note_start();
    process_note_id();
    call_setup();
    pthread_atfork(NULL, NULL, note_fork);
    load_options();
    observers_start(all_observers);
    if (options.capture || options.trap_at)
        numbers_keep_in_order();
    lifecycle_stage = STAGE_WATCHING;
}

static void blame_fork(struct call *call)
{
    bool harmless = call->flags & (QUERIES | RELEASES);
    bool certain = context_any_created && !harmless;
    static atomic_int reported_in;
    if (certain ? atomic_exchange(&reported_in, process_id()) == process_id()
                : lifecycle_stage != STAGE_FORKED)
        return;
    struct finding *finding = finding_new(RULE_FORK, certain ? SEVERITY_ERROR : SEVERITY_WARNING,
                                          certain ? CERTAINTY_PROVEN : CERTAINTY_LIKELY,
                                          (struct site){call->name, stack_here(&call->here)});
    finding_say(finding, "%s is called in a forked child, after its parent had %s", call->name,
                context_any_created ? "created a context" : "started the driver");
    finding_detail(finding,
                   "the driver's threads and its link to the device stayed with the parent, so calls "
                   "here may hang or fail");
    report_file(finding);
}

static void restart_in_child(struct call *call)
{
    process_note_id();
    report_reset();
    open_failure_reset();
    unchecked_reset();
    call_count_reset();
    inherited_launches = numbers_launch_count();
    log_open();
    blame_fork(call);
    lifecycle_stage = context_any_created ? STAGE_PASSIVE : STAGE_WATCHING;
}

/* dlopen takes the dynamic linker's lock, which a constructor that calls OpenCL holds. So it runs before
 * ours is taken, in any thread that gets here. */
static void load_libraries(void)
{
    unwind_setup();
    python_setup();
    dlerror();
}

bool lifecycle_admit(struct call *call)
{
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    if (lifecycle_stage == STAGE_COLD)
        load_libraries();
    lock_take(&lock);
    if (lifecycle_stage == STAGE_COLD)
        start();
    if (lifecycle_stage == STAGE_FORKED)
        restart_in_child(call);
    lock_drop(&lock);
    if (lifecycle_stage == STAGE_PASSIVE)
        blame_fork(call);
    if (lifecycle_stage == STAGE_PASSIVE && options.bounds && call->flags & LAUNCHES) {
        numbers_next_launch();
        unchecked_note_launch(NULL, NULL, "it was made in a forked child, where calls are only passed on");
    }
    pthread_setcancelstate(cancel, NULL);
    return lifecycle_stage == STAGE_WATCHING;
}

enum { SUMMARY_SECONDS = 5, HAD_ERRORS = PROCESS_COPY_FAILED + 1, MISSED_CHECKS };

static int write_summary(void *status)
{
    struct totals totals = {call_count_total(), numbers_launch_count() - inherited_launches};
    if (lifecycle_stage == STAGE_WATCHING)
        device_loss_file_held();
    /* A program that gives up has no reason to tidy up. */
    if (lifecycle_stage == STAGE_WATCHING && (*(int *)status & 0xff) == 0)
        check_leaks_at_exit();
    observers_exiting(&totals, lifecycle_stage == STAGE_WATCHING);
    open_failure_settle((*(int *)status & 0xff) == 0);
    if (heap_failures())
        log_notice("clblame ran out of memory %s, so its reports may be incomplete",
                   phrase_count(heap_failures(), "time").string);
    bool is_covered = unchecked_meets_requirement(totals.checked_launches > 0);
    report_summary(totals);
    return !is_covered ? MISSED_CHECKS : report_total(SEVERITY_ERROR) ? HAD_ERRORS : 0;
}

static void finish(int status)
{
    crash_handler_await_death();
    thread_state.activity = ACTIVITY_OWN;
    /* A signal handler may call exit while its thread holds one of our locks, which is then never dropped. */
    int outcome =
        lock_depth ? process_copy_run(write_summary, &status, SUMMARY_SECONDS) : write_summary(&status);
    thread_state.activity = ACTIVITY_PROGRAM;
    /* glibc lets an exit handler call exit: it runs the rest, and flushes the streams. */
    if ((status & 0xff) == 0 && outcome == MISSED_CHECKS)
        exit(coverage_exit_status(options.exitcode));
    if (options.exitcode && (status & 0xff) == 0 && (outcome == HAD_ERRORS || report_total(SEVERITY_ERROR)))
        exit((int)options.exitcode);
}

/* A handler that is registered this late runs after every other, and after all libraries' destructors,
 * any of which may call OpenCL. It is also the only way to learn the exit status. */
static void finish_if_started(int status, void *unused)
{
    (void)unused;
    if (lifecycle_stage != STAGE_COLD && lifecycle_stage != STAGE_FORKED && process_id() == getpid())
        finish(status);
}

__attribute__((destructor)) static void arrange_finish(void)
{
    on_exit(finish_if_started, NULL);
}
