#include "instrument/readback.h"

#include "base/host_memory.h"
#include "base/process.h"
#include "common/cl_names.h"
#include "common/clock.h"
#include "common/heap.h"
#include "instrument/findings.h"
#include "instrument/footprints.h"
#include "report/log.h"
#include "report/unchecked.h"

#include <inttypes.h>
#include <sched.h>

/* How long to wait for a read whose kernel has finished, or at exit for all that is left. */
#define LONGEST_WAIT (100 * MILLISECOND)
/* Put in the last word of the host's copy, which no work-item's id can fill, to see the read arrive. */
#define NOT_ARRIVED UINT64_MAX

enum { MOST_BUSY_QUEUES = 16, MIRRORED_STRIDE = 32 };

struct launch_list {
    struct checked_launch *first, *last;
};

static struct lock lock;
static struct launch_list awaited;
/* Read with no lock, to spare most launches a look at the list. */
static atomic_bool is_any_awaited, is_newest_mirrored;

static struct launch_list joined(struct launch_list front, struct launch_list back)
{
    if (!front.first || !back.first)
        return front.first ? front : back;
    front.last->next = back.first;
    return (struct launch_list){front.first, back.last};
}

static struct launch_list alone(struct checked_launch *checked)
{
    checked->next = NULL;
    return (struct launch_list){checked, checked};
}

/* The list is taken whole, so that no lock is held while the driver is asked about it. */
static struct launch_list take_all(void)
{
    lock_take(&lock);
    struct launch_list all = awaited;
    awaited = (struct launch_list){0};
    lock_drop(&lock);
    return all;
}

static void put_back(struct launch_list launches)
{
    lock_take(&lock);
    awaited = joined(launches, awaited);
    atomic_store_explicit(&is_any_awaited, awaited.first, memory_order_relaxed);
    lock_drop(&lock);
}

static uint64_t *last_word(const struct checked_launch *checked)
{
    return (uint64_t *)(checked->space.host + checked_launch_result_bytes(checked)) - 1;
}

static bool has_entries(const struct checked_launch *checked, const struct clb_results *results)
{
    const struct clb_record *records = (const struct clb_record *)(results + 1);
    bool found = results->lost || results->unjudged;
    for (unsigned i = 0; !found && i < checked->slots; i++)
        found = records[i].key != 0;
    return found;
}

static _Atomic uint64_t lost_launches;

uint64_t readback_lost_launches(void)
{
    return lost_launches;
}

static void note_lost(const struct checked_launch *checked, const char *why)
{
    lost_launches++;
    unchecked_note_launch(NULL, checked->site.kernel, why);
}

static void finish(struct checked_launch *checked, bool arrived)
{
    const struct driver *driver = checked->twin->target.driver;
    struct clb_results *results = (struct clb_results *)checked->space.host;
    /* A mirror keeps what a launch recorded before it died. */
    bool written = (arrived || checked->is_mirrored) && has_entries(checked, results);
    if (written) {
        checked->kernel->has_recorded = true;
        findings_file_all(checked, results);
    }
    if (arrived)
        footprints_deliver(checked, results);
    if (!arrived)
        note_lost(checked, "the results of its checks were lost, as a command or the device failed");
    result_pool_give_back(&checked->space,
                          written || !arrived || checked->allocation_count || checked->footprint);
    checked_launch_give_back_scratch(checked, arrived);
    driver->clReleaseEvent(checked->launched);
    if (checked->fetched)
        driver->clReleaseEvent(checked->fetched);
    checked_launch_free(checked);
}

static bool enqueue_read(struct checked_launch *checked, cl_command_queue queue)
{
    const struct driver *driver = checked->twin->target.driver;
    *last_word(checked) = NOT_ARRIVED;
    cl_int code = driver->clEnqueueReadBuffer(queue, checked->space.buffer, CL_FALSE, checked->space.offset,
                                              checked_launch_result_bytes(checked), checked->space.host, 1,
                                              &checked->launched, &checked->fetched);
    if (code != CL_SUCCESS) {
        log_notice("the checks of kernel \"%s\" could not be read back: %s", checked->site.kernel,
                   names_error(code).string);
        checked->fetched = NULL;
        return false;
    }
    /* The program's wait for the launch alone would not send the read on its way. */
    driver->clFlush(queue);
    return true;
}

void readback_start(struct checked_launch *checked, cl_command_queue queue)
{
    checked->process = process_id();
    if (!checked->is_mirrored && !enqueue_read(checked, queue)) {
        finish(checked, false);
        return;
    }
    lock_take(&lock);
    awaited = joined(awaited, alone(checked));
    atomic_store_explicit(&is_any_awaited, true, memory_order_relaxed);
    atomic_store_explicit(&is_newest_mirrored, checked->is_mirrored, memory_order_relaxed);
    lock_drop(&lock);
}

/* Negative for a command that failed, and on a device that has died. */
static cl_int status_of(const struct checked_launch *checked, cl_event event)
{
    cl_int status;
    cl_int code = checked->twin->target.driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                               sizeof status, &status, NULL);
    return code == CL_SUCCESS ? status : code;
}

/* A wait for the launch's own event returns a moment before the read is done. The read is not simply waited
 * for, because another thread may have put a command that never ends in front of it. */
static bool try_to_finish(struct checked_launch *checked, uint64_t deadline)
{
    if (checked->process != process_id())
        return true;
    cl_int status = status_of(checked, checked->is_mirrored ? checked->launched : checked->fetched);
    if (status > CL_COMPLETE && deadline && !checked->is_mirrored &&
        status_of(checked, checked->launched) == CL_COMPLETE)
        while ((status = status_of(checked, checked->fetched)) > CL_COMPLETE && clock_now() < deadline)
            sched_yield();
    if (status <= CL_COMPLETE)
        finish(checked, status == CL_COMPLETE);
    return status <= CL_COMPLETE;
}

void readback_collect_oldest(void)
{
    static THREAD_LOCAL unsigned calls;
    if (!atomic_load_explicit(&is_any_awaited, memory_order_relaxed) ||
        (atomic_load_explicit(&is_newest_mirrored, memory_order_relaxed) && ++calls % MIRRORED_STRIDE))
        return;
    struct launch_list launches = take_all();
    bool any = false;
    for (struct checked_launch *next; launches.first; launches.first = next, any = true) {
        next = launches.first->next;
        if (!try_to_finish(launches.first, 0))
            break;
    }
    put_back(launches);
    if (any)
        result_pool_sweep();
}

static void collect_all(void)
{
    uint64_t busy[MOST_BUSY_QUEUES], deadline = clock_now() + LONGEST_WAIT;
    unsigned busy_count = 0;
    struct launch_list left = {0};
    for (struct checked_launch *checked = take_all().first, *next; checked; checked = next) {
        next = checked->next;
        bool is_behind = false;
        for (unsigned i = 0; i < busy_count; i++)
            is_behind |= busy[i] == checked->site.queue;
        if (!is_behind && try_to_finish(checked, deadline))
            continue;
        if (!is_behind && checked->in_order && busy_count < MOST_BUSY_QUEUES)
            busy[busy_count++] = checked->site.queue;
        left = joined(left, alone(checked));
    }
    put_back(left);
    scratch_sweep(false);
    result_pool_sweep();
}

/* The driver may already have unmapped the host's copy. A mirror does not show whether its launch has
 * finished, so it gets all the time that there is. */
static bool report_at_exit(const struct checked_launch *checked, uint64_t deadline)
{
    uint64_t word = NOT_ARRIVED;
    while (host_memory_read(&word, last_word(checked), sizeof word) &&
           (word == NOT_ARRIVED || checked->is_mirrored) && clock_now() < deadline)
        clock_sleep(MILLISECOND);
    struct clb_results *copy = word == NOT_ARRIVED ? NULL : heap_alloc(checked_launch_result_bytes(checked));
    bool is_read = copy && host_memory_read(copy, checked->space.host, checked_launch_result_bytes(checked));
    if (is_read && has_entries(checked, copy))
        findings_file_all(checked, copy);
    bool arrived = is_read && !checked->is_mirrored;
    if (arrived)
        footprints_deliver(checked, copy);
    else
        note_lost(checked, "the program ended before the results of its checks had arrived");
    heap_free(copy);
    return arrived;
}

void readback_collect(bool at_exit)
{
    if (!at_exit) {
        collect_all();
        return;
    }
    uint64_t missing = 0, deadline = clock_now() + LONGEST_WAIT;
    for (const struct checked_launch *checked = take_all().first; checked; checked = checked->next)
        missing += checked->process == process_id() && !report_at_exit(checked, deadline);
    if (missing)
        log_notice("the checks of %s were not read: the program crashed, or exited without waiting for them",
                   phrase_count(missing, "launch").string);
}
