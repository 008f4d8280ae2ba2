#include "history/history.h"

#include "history/numbers.h"
#include "history/poll.h"
#include "history/sparse.h"

enum { POLL_EVERY = 256 };

atomic_bool history_has_blind_spot;

void history_open_queue(struct queue *queue)
{
    queue_history_open(queue);
}

void history_close_queue(struct queue *queue)
{
    struct attachment *attachment = atomic_exchange(&queue->object.attachment, NULL);
    if (!attachment)
        return;
    sparse_close((struct queue_history *)attachment);
    attachment->drop(attachment);
}

static struct queue_history *history_of(const struct queue *queue)
{
    return queue ? (struct queue_history *)queue->object.attachment : NULL;
}

/* Enqueues that overlap in time may reach the driver in either order, so only those that have returned
 * are surely ahead of a new one. */
static uint64_t surely_enqueued(const struct queue_history *history)
{
    uint64_t through = history->newest;
    for (const struct command *open = history->open; open; open = open->link)
        through = open->facts.position.sequence - 1;
    return through;
}

static void inherit_blockers(struct queue_history *history, struct position *position, bool orders_queue,
                             bool waits_for_all)
{
    if (!history->any_blockers.last && !position->blockers.last)
        return;
    if (!history->first && block_state(history->any_blockers) == CANCELLED)
        history->blockers = history->any_blockers = (struct blockers){0};
    position->blockers =
        blockers_join(position->blockers, waits_for_all ? history->any_blockers : history->blockers);
    history->any_blockers = blockers_join(history->any_blockers, position->blockers);
    if (orders_queue || !history->any_blockers.last)
        history->blockers = position->blockers;
}

/* A marker behind a user event makes another queue busy unseen. Behind a range of user events, a wait might
 * not be safe to try. */
static bool is_beside_user_event(const struct context_queues *siblings, struct blockers blockers)
{
    enum { CONTEXT_AND_ONE_QUEUE = 2 };
    return blockers_unset_count &&
           (siblings->users > CONTEXT_AND_ONE_QUEUE || blockers.first != blockers.last);
}

static void keep(struct queue_history *history, struct open_command *recording, const struct enqueue *enqueue,
                 const struct command_facts *facts, uint64_t ahead)
{
    const struct launch *launch = enqueue->launch;
    const struct signature *signature = launch ? launch->kernel->signature : NULL;
    uint64_t sequence = recording->position.sequence;
    history->recent[history->enqueued++ % HISTORY_RECENT] =
        (struct recent){sequence,      launch ? launch->number : 0,     history->queue_number,
                        facts->call,   launch ? signature->name : NULL, facts->stack,
                        facts->is_twin};
    struct command *command = queue_history_add(history, launch ? signature->count : 0);
    if (!command) {
        history->skipped = (struct skipped){history->skipped.count + 1, sequence};
        return;
    }
    command->facts = *facts;
    command->facts.kind = enqueue->kind;
    command->facts.enqueued_after = ahead;
    if (!enqueue->blocking)
        command->facts.host = enqueue->host;
    command->facts.position = recording->position;
    if (history->after.sequence > facts->after.sequence)
        command->facts.after = history->after;
    if (launch) {
        command->facts.launch = launch->number;
        command->facts.signature = signature;
        command->facts.work = launch->work;
        launch_take_notes(launch, command->notes);
    }
    command->beside_user_event = is_beside_user_event(history->siblings, recording->position.blockers);
    command->is_sparse = sparse_skips_event(history, command, enqueue);
    recording->needs_event = !command->is_sparse;
    command->open = true;
    command->link = history->open;
    history->open = command;
    recording->command = command;
}

void history_begin(struct open_command *recording, const struct enqueue *enqueue,
                   const struct command_facts *facts, bool waits_for_all)
{
    struct queue *queue = enqueue->queue;
    struct queue_history *history = history_of(queue);
    *recording = (struct open_command){.queue = queue, .position.blockers = facts->position.blockers};
    if (!history || history->dead)
        return;
    bool in_order = queue->in_order, orders_queue = in_order || enqueue->kind == COMMAND_BARRIER;
    struct position *position = &recording->position;

    lock_take(&history->lock);
    history->in_order = in_order;
    recording->history = history;
    position->queue = history->queue_number;
    uint64_t ahead = surely_enqueued(history);
    position->follows = in_order || waits_for_all ? ahead : history->barrier;
    position->sequence = history->newest = numbers_next_command(
        history->newest > facts->after.sequence ? history->newest : facts->after.sequence);
    recording->earlier_blockers = history->blockers;
    inherit_blockers(history, position, orders_queue, waits_for_all);
    if (orders_queue && facts->after.sequence > history->after.sequence && enqueue->kind >= COMMAND_MARKER)
        history->after = facts->after;
    if (enqueue->kind == COMMAND_BARRIER)
        history->barrier = position->follows;
    if (enqueue->kind < COMMAND_MARKER)
        keep(history, recording, enqueue, facts, ahead);
    lock_drop(&history->lock);
}

static bool needs_mark(const struct queue_history *history, const struct open_command *recording)
{
    const struct command *command = recording->command;
    enum mark_use use = history->device->traits->marks;
    /* Where each command is flushed, its mark is what makes the driver look for a fault in the same batch. */
    if (!command || command->is_sparse || use == MARKS_NEVER ||
        !(recording->queue->in_order || history->device->traits->flushes_each))
        return false;
    return use == MARKS_ALWAYS || (command->facts.kind != COMMAND_TRANSFER &&
                                   (history->siblings->busy > 1 || command->beside_user_event));
}

/* The caller holds no lock, and the command is still open. */
static void add_mark(struct queue_history *history, const struct queue *queue, struct command *command)
{
    if (atomic_exchange(&history->marking, true))
        return;
    struct marks *marks = history->marks ? history->marks : marks_new(queue);
    uint16_t number = 0;
    bool enqueued = marks_enqueue(marks, &number);
    lock_take(&history->lock);
    history->marks = marks;
    command->marked = enqueued && queue->in_order;
    command->mark = number;
    lock_drop(&history->lock);
    history->marking = false;
}

static void close_command(struct queue_history *history, struct command *command, cl_event event,
                          struct event *program_event)
{
    struct command **link = &history->open;
    while (*link != command)
        link = &(*link)->link;
    *link = command->link;
    command->open = false;
    history->skipped_events = command->is_sparse ? history->skipped_events + 1 : 0;
    condition_signal(&history->changed);
    command->event = event;
    command->program_event = program_event;
    if (program_event) {
        object_pin(&program_event->object);
        program_event->command = command;
    }
}

void history_note_original(struct open_command *recording, const struct enqueue *enqueue)
{
    struct queue_history *history = recording->history;
    if (!history)
        return;
    lock_take(&history->lock);
    struct command *command = recording->command;
    if (command) {
        command->facts.is_twin = false;
        command->facts.is_harmless = enqueue->note->is_harmless;
        command->is_sparse = sparse_skips_event(history, command, enqueue);
        recording->needs_event = !command->is_sparse;
    }
    for (struct recent *one = history->recent; one < history->recent + HISTORY_RECENT; one++)
        one->is_twin &= one->sequence != recording->position.sequence;
    lock_drop(&history->lock);
}

void history_end(struct open_command *recording, enum outcome outcome, cl_event event,
                 struct event *program_event)
{
    struct queue_history *history = recording->history;
    struct command *command = recording->command;
    if (!history)
        return;
    if (outcome == OUTCOME_ENQUEUED && needs_mark(history, recording))
        add_mark(history, recording->queue, command);
    if (outcome == OUTCOME_ENQUEUED && command && history->device->traits->flushes_each)
        history->driver->clFlush(recording->queue->object.handle);

    lock_take(&history->lock);
    if (command)
        close_command(history, command, event, program_event);
    if (outcome == OUTCOME_ENQUEUED) {
        /* A program that never waits must not fill history with finished commands. */
        bool poll = history->enqueued % POLL_EVERY == 0 &&
                    (history->count > POLL_EVERY || history->spent || !command);
        lock_drop(&history->lock);
        if (poll)
            poll_queue(history);
        return;
    }
    if (outcome == OUTCOME_FINISHED)
        queue_history_finish_through(history, recording->position.follows);
    else if (history->newest == recording->position.sequence)
        history->blockers = recording->earlier_blockers;
    if (command)
        queue_history_finish(history, command);
    if (outcome == OUTCOME_FINISHED) {
        queue_history_unlock_and_sweep(history);
        return;
    }
    /* After an error the driver may hang, so it is left alone until there is a verdict. */
    if (!command && history->skipped.until == recording->position.sequence)
        history->skipped.count--;
    lock_drop(&history->lock);
}

struct blockers history_queue_blockers(const struct queue *queue)
{
    struct queue_history *history = history_of(queue);
    if (!history)
        return blockers_unknown();
    lock_take(&history->lock);
    struct blockers blockers = history->blockers;
    lock_drop(&history->lock);
    return blockers;
}

struct flushed history_flush(const struct queue *queue)
{
    struct queue_history *history = history_of(queue);
    if (!history)
        return (struct flushed){0};
    lock_take(&history->lock);
    history->flushed = surely_enqueued(history);
    struct flushed flushed = {history, history->flushed, history->any_blockers};
    lock_drop(&history->lock);
    return flushed;
}

void history_note_finished(struct flushed flushed)
{
    if (!flushed.history)
        return;
    lock_take(&flushed.history->lock);
    queue_history_finish_through(flushed.history, flushed.through);
    queue_history_unlock_and_sweep(flushed.history);
}

void history_note_event_finished(struct event *event)
{
    struct queue_history *history = event->history;
    if (!history)
        return;
    lock_take(&history->lock);
    queue_history_finish_through(history, event->position.follows);
    if (event->command && history->device->traits->waits_show_failure)
        queue_history_finish(history, event->command);
    else if (event->command)
        queue_history_note_unconfirmed(history);
    queue_history_unlock_and_sweep(history);
}

void history_adopt_event(struct event *event)
{
    struct queue_history *history = event->history;
    if (!history)
        return;
    lock_take(&history->lock);
    bool needed = event->command;
    lock_drop(&history->lock);
    if (!needed)
        return;

    const struct driver *driver = event->object.context->driver;
    bool retained = driver->clRetainEvent(event->object.handle) == CL_SUCCESS;
    lock_take(&history->lock);
    struct command *command = event->command;
    if (command) {
        command->program_event = NULL;
        command->event = retained ? command->event : NULL;
        event->command = NULL;
    }
    lock_drop(&history->lock);
    if (command)
        object_unpin(&event->object);
    else if (retained)
        driver->clReleaseEvent(event->object.handle);
}

/* An event that is released unset blocks its commands for ever, so its shadow has to stay. */
void history_note_unset(struct event *event)
{
    object_pin(&event->object);
    event->position.blockers = blockers_note_unset(&event->user);
}

void history_note_set(struct event *event, bool failed)
{
    if (blockers_note_set(&event->user, failed))
        object_unpin(&event->object);
}
