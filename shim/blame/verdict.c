/* The verdict is reached by elimination. History holds every command that is not known to have finished, and
 * the one that killed the device must be among them. A command is cleared only by evidence that its driver is
 * known to give (model/traits.h), in one of three ways:
 *
 *   - It finished: a mark behind it has landed.
 *   - It never started: it waits for a user event that is not set, or for a command that did not finish.
 *   - It is plainly not the one: the driver says that it has not failed, or another kernel crashed.
 *
 * Whatever remains is a suspect. One suspect is the culprit, and several are candidates; none is preferred
 * for being the oldest. Where evidence is missing, the list gets longer and stays true. */
#include "blame/verdict.h"

enum { MOST_QUEUES = 64 };

/* How far a queue is known not to have got, as sequence numbers; 0 where nothing is known. */
struct queue_end {
    uint64_t queue;
    uint64_t stopped_at;   /* nothing enqueued after this command started, in or out of order */
    uint64_t unfinished;   /* this command did not finish */
    uint64_t last_started; /* nothing that follows this command started, though it may have finished itself */
};

/* What the commands looked at so far, oldest first, say about those after them. */
struct deductions {
    unsigned queue_count;
    struct queue_end queues[MOST_QUEUES];
    uint64_t busy_queue; /* the first with a command that may be unfinished */
    bool several_busy;
    bool older_launch; /* may be unfinished */
};

/* With too many queues the rest share an entry that knows nothing, which only leaves more suspects. */
static struct queue_end *end_of(struct deductions *known, uint64_t queue)
{
    for (unsigned i = 0; i < known->queue_count; i++)
        if (known->queues[i].queue == queue)
            return &known->queues[i];
    known->queue_count += known->queue_count < MOST_QUEUES;
    struct queue_end *end = &known->queues[known->queue_count - 1];
    *end = (struct queue_end){queue};
    return end;
}

static bool follows(const struct position *position, uint64_t sequence)
{
    return sequence && position->follows >= sequence;
}

/* In a copy of a crashed process, only some drivers were asked. */
static bool has_fresh_status(const struct pending *pending, struct inquiry inquiry)
{
    return inquiry.answered && (!inquiry.crash || pending->device->traits->answers_in_copy);
}

static bool never_started(const struct pending *pending, struct deductions *known, struct inquiry inquiry)
{
    const struct position *position = &pending->command.position, *after = &pending->command.after;
    bool not_begun = pending->progress == PROGRESS_QUEUED || pending->progress == PROGRESS_SUBMITTED;
    if (pending->blockers == BLOCKED ||
        (not_begun && pending->device->traits->shows_start && has_fresh_status(pending, inquiry)))
        return true;
    const struct queue_end *end = end_of(known, position->queue);
    if (follows(position, end->last_started) ||
        (end->stopped_at && pending->command.enqueued_after >= end->stopped_at))
        return true;
    uint64_t unfinished = after->sequence ? end_of(known, after->queue)->unfinished : 0;
    return follows(after, unfinished) || (unfinished && after->sequence == unfinished);
}

/* NVIDIA fails the wait for a command that finished, if another queue has an older one that did not. A failed
 * wait for a transfer may only be the fault of the launch behind it. */
static bool did_not_finish(const struct pending *pending, const struct deductions *known,
                           struct inquiry inquiry)
{
    const struct traits *traits = pending->device->traits;
    /* The marker behind it may have come after the fault. */
    if (pending->is_sparse)
        return false;
    if (traits->waits_are_exact)
        return pending->wait_failed && !known->several_busy && (pending->in_order || !known->older_launch) &&
               !pending->beside_user_event && pending->command.kind != COMMAND_TRANSFER;
    return traits->shows_end && has_fresh_status(pending, inquiry) &&
           (pending->progress == PROGRESS_RUNNING || pending->progress == PROGRESS_FAILED);
}

static bool is_not_the_one(const struct pending *pending, struct inquiry inquiry)
{
    const struct signature *signature = pending->command.signature;
    if (!inquiry.crash)
        return inquiry.answered && pending->device->traits->shows_failure &&
               pending->progress != PROGRESS_FAILED && pending->progress != PROGRESS_UNKNOWN;
    if (pending->device->is_cpu == inquiry_is_of_abort(inquiry) ||
        (inquiry.crash == ABORTED_IN_OTHER_CALL && !pending->device->traits->waiter_aborts))
        return true;
    return inquiry.kernel && (signature ? strcmp(signature->name, inquiry.kernel) != 0
                                        : pending->command.kind == COMMAND_TRANSFER);
}

/* Also notes what follows from this command for later ones. */
static bool is_suspect(const struct pending *pending, struct deductions *known, struct inquiry inquiry)
{
    const struct position *position = &pending->command.position;
    bool marks_hold = inquiry.crash || !pending->device->traits->marks_outlive_device;
    if ((pending->mark == MARK_LANDED && marks_hold) || pending->progress == PROGRESS_REFUSED)
        return false;
    known->busy_queue = known->busy_queue ? known->busy_queue : position->queue;
    known->several_busy |= known->busy_queue != position->queue;

    bool started = !never_started(pending, known, inquiry);
    bool unfinished = !started || did_not_finish(pending, known, inquiry);
    struct queue_end *end = end_of(known, position->queue);
    if (unfinished && !end->unfinished)
        end->unfinished = position->sequence;
    if ((unfinished || pending->mark == MARK_MISSING) && !end->last_started)
        end->last_started = position->sequence;
    if (started && unfinished && pending->device->traits->keeps_order && !end->stopped_at)
        end->stopped_at = position->sequence;
    known->older_launch |= pending->command.kind != COMMAND_TRANSFER;
    return started && !is_not_the_one(pending, inquiry);
}

/* Keeps the suspects, and returns whether any command shows a failure. */
static bool eliminate(struct evidence *evidence, struct inquiry inquiry, unsigned *doubts)
{
    struct deductions known = {.busy_queue = evidence->queue_with_unlisted};
    bool failure = false;
    size_t kept = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        const struct pending *pending = &evidence->commands[i];
        failure |= pending->progress == PROGRESS_FAILED ||
                   (pending->wait_failed && pending->progress != PROGRESS_REFUSED);
        if (!is_suspect(pending, &known, inquiry))
            continue;
        if (pending->skipped)
            *doubts |= DOUBT_HISTORY;
        else
            evidence->commands[kept++] = *pending;
    }
    evidence->count = kept;
    return failure;
}

/* A launch that is proven harmless may have no event to clear it by. It is blamed only when nothing else can
 * be. */
static void set_harmless_aside(struct evidence *evidence)
{
    size_t kept = 0;
    bool has_other = false;
    for (size_t i = 0; i < evidence->count; i++)
        has_other |= !evidence->commands[i].command.is_harmless;
    for (size_t i = 0; i < evidence->count; i++)
        if (!has_other || !evidence->commands[i].is_sparse || !evidence->commands[i].command.is_harmless)
            evidence->commands[kept++] = evidence->commands[i];
    evidence->count = kept;
}

/* A transfer is blamed only when nothing that runs code can be. */
static void set_transfers_aside(struct evidence *evidence, struct inquiry inquiry, struct verdict *verdict)
{
    size_t kept = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        const struct pending *pending = &evidence->commands[i];
        if (pending->command.kind != COMMAND_TRANSFER) {
            evidence->commands[kept++] = *pending;
            continue;
        }
        if (verdict->transfer_count < COUNT_OF(verdict->transfers))
            verdict->transfers[verdict->transfer_count++] = pending->command;
        /* One that is inside its call has just had its memory checked. */
        bool in_call = !pending->command.host.size && pending->progress == PROGRESS_UNKNOWN;
        if (inquiry.crash != CRASHED_IN_KERNEL && !in_call)
            verdict->doubts |= DOUBT_TRANSFER;
    }
    if (kept)
        evidence->count = kept;
    else
        verdict->doubts |= DOUBT_TRANSFER;
}

static bool may_be_drivers_own_fault(const struct pending *suspect, struct inquiry inquiry)
{
    const struct traits *traits = suspect->device->traits;
    switch (inquiry.crash) {
    case CRASHED_IN_DRIVER:
        return suspect->command.kind != COMMAND_TRANSFER;
    case ABORTED_ON_DRIVER_THREAD:
        return !traits->loss_aborts;
    case ABORTED_IN_WAIT:
        return !traits->waiter_aborts;
    default:
        return inquiry.crash == ABORTED_IN_OTHER_CALL;
    }
}

static unsigned doubts_about(const struct pending *suspect, struct inquiry inquiry)
{
    return (suspect->command.kind == COMMAND_OPAQUE ? DOUBT_UNSEEN : 0) |
           (suspect->device->traits->known || inquiry.serial ? 0 : DOUBT_UNKNOWN_DRIVER) |
           (may_be_drivers_own_fault(suspect, inquiry) ? DOUBT_DRIVER_CODE : 0);
}

struct verdict verdict_from(struct evidence *evidence, struct inquiry inquiry)
{
    struct verdict verdict = {.doubts = evidence->incomplete ? DOUBT_UNSEEN : 0,
                              .suspects = evidence->commands};
    bool sure_of_loss = eliminate(evidence, inquiry, &verdict.doubts) || inquiry.crash;
    verdict.dead = sure_of_loss || !inquiry.answered;
    if (!verdict.dead || !evidence->count)
        return verdict;
    set_harmless_aside(evidence);
    set_transfers_aside(evidence, inquiry, &verdict);
    verdict.doubts |= sure_of_loss ? 0 : DOUBT_NO_ANSWER;
    verdict.count = evidence->count;
    for (size_t i = 0; i < verdict.count; i++)
        verdict.doubts |= doubts_about(&verdict.suspects[i], inquiry);
    verdict.certainty = verdict.count > 1 ? CERTAINTY_CANDIDATES
                        : verdict.doubts  ? CERTAINTY_LIKELY
                                          : CERTAINTY_PROVEN;
    return verdict;
}
