#include "instrument/observer.h"

#include "base/thread.h"
#include "common/clock.h"
#include "common/counter.h"
#include "common/options.h"
#include "history/poll.h"
#include "instrument/bounds.h"
#include "instrument/program_recipe.h"
#include "instrument/program_twins.h"
#include "instrument/shadow_launch.h"
#include "instrument/shadow_memory.h"
#include "instrument/uninitialized.h"
#include "model/footprint.h"
#include "report/log.h"
#include "report/unchecked.h"

#define ROOM_PATIENCE (30 * SECOND)

/* The command that this thread is forwarding as it is. */
static THREAD_LOCAL struct original_command {
    const struct enqueue *enqueue;
    const char *kernel;
    struct bounds_refusal refusal;
} forwarded;
static THREAD_LOCAL struct launch_fills fills; /* of that command, if it is proven */

static struct counter proven_launches;

static bool is_wanted(void)
{
    footprints_offered = options.bounds;
    return options.bounds;
}

/* A launch that is known to be wrong goes to the driver as it is, to get the driver's answer. */
static bool may_be_checked(const struct enqueue *enqueue)
{
    return enqueue->launch && !enqueue->uses_released && !enqueue->launch->sizes_unreadable;
}

static void prepare(const struct enqueue *enqueue)
{
    if (may_be_checked(enqueue))
        bounds_prepare(enqueue->launch);
    if (enqueue->flags & RUNS_RECORDING)
        log_notice("kernels in command buffers run unchecked; launch them with clEnqueueNDRangeKernel");
    if (enqueue->flags & LAUNCHES && !enqueue->launch)
        log_notice("a launch runs unchecked, as its kernel and queue are not known to share a context");
}

/* A launch that the driver refuses has not run, checked or not. */
static void count_original(const struct enqueue *enqueue, bool accepted)
{
    if (forwarded.enqueue != enqueue)
        return;
    forwarded.enqueue = NULL;
    if (accepted && forwarded.refusal.is_proven) {
        counter_add(&proven_launches);
        if (options.uninitialized)
            uninitialized_note_proven(enqueue->launch, &fills);
    } else if (accepted) {
        if (!forwarded.refusal.is_logged)
            bounds_log_refusal(forwarded.kernel, forwarded.refusal.why);
        unchecked_note_launch(NULL, forwarded.kernel, forwarded.refusal.why);
    }
}

static const char *why_not_checked(const struct enqueue *enqueue)
{
    return enqueue->flags & RUNS_RECORDING
               ? "kernels in command buffers cannot be checked; launch them with clEnqueueNDRangeKernel"
           : enqueue->launch ? "it uses a released object, or sizes that cannot be read"
                             : "its kernel and queue are not known to share a context";
}

static bool launch_twin(const struct enqueue *enqueue, cl_event *event)
{
    if (!(enqueue->flags & (LAUNCHES | RUNS_RECORDING)))
        return false;
    /* A callback may launch before the driver has returned from the outer launch, which it has then accepted.
     */
    if (forwarded.enqueue)
        count_original(forwarded.enqueue, true);
    struct bounds_refusal refusal = {why_not_checked(enqueue), true};
    if (may_be_checked(enqueue) && bounds_launch(enqueue, event, &refusal, &fills))
        return true;
    forwarded = (struct original_command){
        enqueue, enqueue->launch ? enqueue->launch->kernel->signature->name : NULL, refusal};
    return false;
}

static void collect(void)
{
    bounds_collect(false);
}

static void wait_for_launches(void *platform, atomic_uint *progress)
{
    (void)progress;
    poll_drain(platform);
}

/* A driver frees a shadow only once its launches have finished. One may be waiting for the host, so the wait
 * has a limit. */
static void make_room(const struct context *context, uint64_t wanted)
{
    if (!shadow_memory_is_short(context, wanted))
        return;
    if (!thread_state.in_callback)
        thread_run_job("clblame-room", wait_for_launches, context->devices->device->platform, ROOM_PATIENCE);
    collect();
    shadow_launch_make_room(context, wanted);
}

static void collect_for_queue(const struct object *object)
{
    if (object->kind == KIND_QUEUE)
        collect();
}

static void collect_last(void)
{
    bounds_collect(true);
}

static void add_totals(struct totals *totals, bool watched)
{
    totals->checks_kernels = true;
    if (!watched)
        return;
    collect_last();
    totals->proven_launches = counter_total(&proven_launches);
    totals->checked_launches = bounds_twin_launches() + totals->proven_launches;
}

const struct observer instrument_observer = {
    .is_wanted = is_wanted,
    .needs_source = true,
    .needs_values = true,
    .needs_stack = true,
    .program_compiled = program_recipe_note,
    .program_built = program_twins_note_build,
    .memory_wanted = make_room,
    .before_enqueue = prepare,
    .replace_enqueue = launch_twin,
    .after_enqueue = count_original,
    .host_synchronised = collect,
    .object_gone = collect_for_queue,
    .crashing = collect_last,
    .exiting = add_totals,
};
