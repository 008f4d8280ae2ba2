#include "hazard/observer.h"

#include "base/thread.h"
#include "blame/device_loss.h"
#include "hazard/commands.h"
#include "hazard/held.h"
#include "hazard/messages.h"
#include "hazard/overlap.h"
#include "hazard/plain_finish.h"
#include "hazard/plain_launch.h"
#include "hazard/suspicions.h"
#include "history/history.h"
#include "report/log.h"

/* Of the wait that this thread is in. */
static THREAD_LOCAL uint64_t serial_at_wait;
/* A program that gives up after an error has no use for its reads. */
static atomic_bool any_refused;

static bool is_wanted(void)
{
    return true;
}

static void unlock_and_file(const struct faults *faults)
{
    lock_drop(&order_lock);
    if (faults->transfers)
        messages_file_transfers(faults->transfers);
    if (faults->races)
        messages_file_races(faults->races);
}

static void memory_created(struct memory *memory)
{
    if (!memory->host && memory->object.kind != KIND_ALLOCATION)
        return;
    lock_take(&order_lock);
    commands_note_memory(memory);
    lock_drop(&order_lock);
}

static void before_enqueue(const struct enqueue *enqueue)
{
    struct faults faults = {0};
    if (plain_launch_begin(enqueue))
        return;
    lock_take(&order_lock);
    commands_begin(enqueue, &faults);
    unlock_and_file(&faults);
}

static void after_enqueue(const struct enqueue *enqueue, bool accepted)
{
    struct faults faults = {0};
    if (commands_end_simply(enqueue, accepted))
        return;
    if (!accepted)
        any_refused = true;
    lock_take(&order_lock);
    commands_end(enqueue, accepted, &faults);
    unlock_and_file(&faults);
}

static void before_wait(struct object *object)
{
    struct faults faults = {0};
    struct awaited awaited;
    if (plain_finish_begin(object))
        return;
    lock_take(&order_lock);
    serial_at_wait = order_next_serial();
    if (pending_count && order_await_object(&awaited, object, false))
        pending_before_wait(&awaited, &faults.transfers);
    unlock_and_file(&faults);
}

static void host_learnt(struct object *object, enum news news)
{
    struct faults faults = {0};
    struct awaited awaited;
    bool is_unchanged = false;
    if (news == NEWS_FINISHED && plain_finish_end(object, &is_unchanged))
        return;
    lock_take(&order_lock);
    bool exactly = order_await_object(&awaited, object, news == NEWS_STARTED);
    if (!exactly)
        order_await_all(&awaited);
    else if (object->kind == KIND_QUEUE)
        exactly = is_unchanged || order_last_serial(object->number) <= serial_at_wait;
    serial_at_wait = 0;
    commands_note_finished(&awaited, exactly, news == NEWS_UNSURE, &faults);
    unlock_and_file(&faults);
}

/* The observer that fills in footprints comes before this one, and has just done so. */
static void host_synchronised(void)
{
    struct faults faults = {0};
    if (!footprints_offered)
        return;
    lock_take(&order_lock);
    suspicions_decide(false, &faults.races);
    unlock_and_file(&faults);
}

/* A failure cancels the commands behind the event, and on some drivers others of their queues. */
static void user_event_set(struct object *object, bool failed)
{
    struct faults faults = {0};
    struct awaited awaited;
    lock_take(&order_lock);
    struct event_order *event = order_of_user_event(object);
    if (event && event->unset) {
        event->unset = false;
        event->failed = failed;
        order_await_all(&awaited);
        if (failed)
            commands_note_finished(&awaited, false, true, &faults);
        held_release(&faults.races);
        pending_before_user_event(&faults.transfers);
    }
    unlock_and_file(&faults);
}

static void object_gone(const struct object *object)
{
    struct faults faults = {0};
    if (object->kind != KIND_QUEUE)
        return;
    lock_take(&order_lock);
    order_note_queue_released(object);
    pending_note_queue_released(object->number, &faults.transfers);
    unlock_and_file(&faults);
}

static void crashing(void)
{
    struct faults faults = {0};
    lock_take(&order_lock);
    pending_find_unmapped(&faults.transfers);
    suspicions_decide(true, &faults.races);
    unlock_and_file(&faults);
}

static void exiting(struct totals *totals, bool watched)
{
    struct faults faults = {0};
    (void)totals;
    if (!watched)
        return;
    lock_take(&order_lock);
    if (!any_refused && !device_loss_count)
        pending_find_unawaited(&faults.transfers);
    suspicions_decide(true, &faults.races);
    bool several = order.lane_count > 1, unclear = order.was_unclear, crowded = order.shared_lanes;
    bool sampled = overlap_trusted_samples;
    unlock_and_file(&faults);
    if (several && (unclear || history_has_blind_spot))
        log_notice(
            "queue-race and pending-transfer were off for a part of the run, in which commands could be "
            "ordered by means that clblame does not follow");
    if (crowded || order.lost)
        log_notice(
            "queue-race may have missed some races: more commands were unordered at once than it follows");
    if (sampled)
        log_notice(
            "unordered commands used interleaved parts of a large buffer, so queue-race compared only a "
            "sample of their bytes");
}

const struct observer hazard_observer = {
    .is_wanted = is_wanted,
    .memory_created = memory_created,
    .before_enqueue = before_enqueue,
    .after_enqueue = after_enqueue,
    .before_wait = before_wait,
    .host_learnt = host_learnt,
    .user_event_set = user_event_set,
    .host_synchronised = host_synchronised,
    .object_gone = object_gone,
    .crashing = crashing,
    .exiting = exiting,
};
