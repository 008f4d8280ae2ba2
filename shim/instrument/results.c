/* Each launch is followed by a read of its ledger that does not block. The ledgers that have arrived are
 * looked at when the program next launches, waits or exits. */
#include "instrument/run.h"

#include "base/host_memory.h"
#include "base/process.h"
#include "common/cl_names.h"
#include "common/clock.h"
#include "common/heap.h"
#include "instrument/bounds.h"
#include "report/log.h"

#include <inttypes.h>
#include <sched.h>

/* How long to wait for a read whose kernel has finished, or at exit for all that is left. */
#define PATIENCE (100 * MILLISECOND)
/* Put in the last word of the host's copy, which no work-item's id can fill, to see the read arrive. */
#define NOT_ARRIVED UINT64_MAX

enum { MOST_BUSY_QUEUES = 16 };

struct runs {
    struct run *first, *last;
};

static struct lock lock;
static struct runs awaited;

static struct runs joined(struct runs front, struct runs back)
{
    if (!front.first || !back.first)
        return front.first ? front : back;
    front.last->next = back.first;
    return (struct runs){front.first, back.last};
}

static struct runs alone(struct run *run)
{
    run->next = NULL;
    return (struct runs){run, run};
}

/* The list is taken whole, so that no lock is held while the driver is asked about it. */
static struct runs take_all(void)
{
    lock_take(&lock);
    struct runs all = awaited;
    awaited = (struct runs){0};
    lock_drop(&lock);
    return all;
}

static void put_back(struct runs runs)
{
    lock_take(&lock);
    awaited = joined(runs, awaited);
    lock_drop(&lock);
}

static uint64_t *last_word(const struct run *run)
{
    return (uint64_t *)(run->room.host + run_ledger_bytes(run)) - 1;
}

void results_free(struct run *run)
{
    twin_unpin(run->twin);
    heap_free(run->allocations);
    heap_free(run);
}

static bool has_entries(const struct run *run, const struct clb_ledger *ledger)
{
    const struct clb_record *records = (const struct clb_record *)(ledger + 1);
    bool found = ledger->lost || ledger->unjudged;
    for (unsigned i = 0; !found && i < run->slots; i++)
        found = records[i].key != 0;
    return found;
}

static void finish(struct run *run, bool arrived)
{
    const struct driver *driver = run->twin->target.driver;
    struct clb_ledger *ledger = (struct clb_ledger *)run->room.host;
    bool written = arrived && has_entries(run, ledger);
    if (written)
        describe_ledger(run, ledger);
    slab_give_back(&run->room, written || !arrived || run->allocation_count);
    driver->clReleaseEvent(run->launched);
    if (run->fetched)
        driver->clReleaseEvent(run->fetched);
    results_free(run);
}

void results_await(struct run *run, cl_command_queue queue)
{
    const struct driver *driver = run->twin->target.driver;
    run->process = process_id();
    *last_word(run) = NOT_ARRIVED;
    cl_int code =
        driver->clEnqueueReadBuffer(queue, run->room.buffer, CL_FALSE, run->room.offset,
                                    run_ledger_bytes(run), run->room.host, 1, &run->launched, &run->fetched);
    if (code != CL_SUCCESS) {
        log_notice("the checks of kernel \"%s\" could not be read back: %s", run->site.kernel,
                   names_error(code).string);
        run->fetched = NULL;
        finish(run, false);
        return;
    }
    /* The program's wait for the launch alone would not send the read on its way. */
    driver->clFlush(queue);
    lock_take(&lock);
    awaited = joined(awaited, alone(run));
    lock_drop(&lock);
}

/* Negative for a command that failed, and on a device that has died. */
static cl_int status_of(const struct run *run, cl_event event)
{
    cl_int status;
    cl_int code = run->twin->target.driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                           sizeof status, &status, NULL);
    return code == CL_SUCCESS ? status : code;
}

/* A wait for the launch's own event returns a moment before the read is done. The read is not simply waited
 * for, because another thread may have put a command that never ends in front of it. */
static bool try_to_finish(struct run *run, uint64_t deadline)
{
    if (run->process != process_id())
        return true;
    cl_int status = status_of(run, run->fetched);
    if (status > CL_COMPLETE && deadline && status_of(run, run->launched) == CL_COMPLETE)
        while ((status = status_of(run, run->fetched)) > CL_COMPLETE && clock_now() < deadline)
            sched_yield();
    if (status <= CL_COMPLETE)
        finish(run, status == CL_COMPLETE);
    return status <= CL_COMPLETE;
}

void results_collect_oldest(void)
{
    struct runs runs = take_all();
    bool any = false;
    for (struct run *next; runs.first; runs.first = next, any = true) {
        next = runs.first->next;
        if (!try_to_finish(runs.first, 0))
            break;
    }
    put_back(runs);
    if (any)
        slab_sweep();
}

static void collect_all(void)
{
    uint64_t busy[MOST_BUSY_QUEUES], deadline = clock_now() + PATIENCE;
    unsigned busy_count = 0;
    struct runs left = {0};
    for (struct run *run = take_all().first, *next; run; run = next) {
        next = run->next;
        bool is_behind = false;
        for (unsigned i = 0; i < busy_count; i++)
            is_behind |= busy[i] == run->site.queue;
        if (!is_behind && try_to_finish(run, deadline))
            continue;
        if (!is_behind && run->in_order && busy_count < MOST_BUSY_QUEUES)
            busy[busy_count++] = run->site.queue;
        left = joined(left, alone(run));
    }
    put_back(left);
    slab_sweep();
}

/* The driver may already have unmapped the host's copy. */
static bool report_at_exit(const struct run *run, uint64_t deadline)
{
    uint64_t word = NOT_ARRIVED;
    while (host_memory_read(&word, last_word(run), sizeof word) && word == NOT_ARRIVED &&
           clock_now() < deadline)
        clock_sleep(MILLISECOND);
    struct clb_ledger *copy = word == NOT_ARRIVED ? NULL : heap_alloc(run_ledger_bytes(run));
    bool arrived = copy && host_memory_read(copy, run->room.host, run_ledger_bytes(run));
    if (arrived && has_entries(run, copy))
        describe_ledger(run, copy);
    heap_free(copy);
    return arrived;
}

void bounds_collect(bool at_exit)
{
    if (!at_exit) {
        collect_all();
        return;
    }
    uint64_t missing = 0, deadline = clock_now() + PATIENCE;
    for (const struct run *run = take_all().first; run; run = run->next)
        missing += run->process == process_id() && !report_at_exit(run, deadline);
    if (missing)
        log_notice("the checks of %s were not read: the program crashed, or exited without waiting for them",
                   phrase_count(missing, "launch").string);
}
