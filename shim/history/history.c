#include "history/history.h"

#include "history/marks.h"
#include "history/poll.h"

enum { POLL_EVERY = 256 };

static struct {
    _Alignas(64) _Atomic uint64_t commands;
    _Atomic uint64_t launches;
} counts;

atomic_bool history_has_blind_spot;

uint64_t history_next_launch(void)
{
    return ++counts.launches;
}

uint64_t history_launches(void)
{
    return counts.launches;
}

uint64_t history_newest(void)
{
    return counts.commands;
}

void history_open_queue(struct queue *queue)
{
    timeline_open(queue);
}

void history_close_queue(struct queue *queue)
{
    struct attachment *attachment = atomic_exchange(&queue->object.attachment, NULL);
    if (attachment)
        attachment->drop(attachment);
}

static struct timeline *timeline_of(const struct queue *queue)
{
    return queue ? (struct timeline *)queue->object.attachment : NULL;
}

/* Enqueues that overlap in time may reach the driver in either order, so only those that have returned
 * are surely ahead of a new one. */
static uint64_t surely_enqueued(const struct timeline *timeline)
{
    uint64_t through = timeline->newest;
    for (const struct command *open = timeline->open; open; open = open->link)
        through = open->facts.ticket.sequence - 1;
    return through;
}

static void pass_gates(struct timeline *timeline, struct ticket *ticket, bool orders_queue,
                       bool waits_for_all)
{
    if (!timeline->any_gate.last && !ticket->gate.last)
        return;
    if (!timeline->first && gate_state(timeline->any_gate) == GATE_CANCELLED)
        timeline->gate = timeline->any_gate = (struct gate){0};
    ticket->gate = gate_join(ticket->gate, waits_for_all ? timeline->any_gate : timeline->gate);
    timeline->any_gate = gate_join(timeline->any_gate, ticket->gate);
    if (orders_queue || !timeline->any_gate.last)
        timeline->gate = ticket->gate;
}

static void keep(struct timeline *timeline, struct entry *entry, const struct command_facts *facts,
                 const struct launch *launch)
{
    uint64_t sequence = entry->ticket.sequence;
    timeline->recent[timeline->enqueued++ % TIMELINE_RECENT] =
        (struct recent){sequence,
                        facts->launch,
                        timeline->queue_number,
                        facts->call,
                        launch ? facts->signature->name : NULL,
                        facts->stack};
    struct command *command = timeline_add(timeline, launch ? facts->signature->count : 0);
    if (!command) {
        timeline->skipped = (struct skipped){timeline->skipped.count + 1, sequence};
        return;
    }
    command->facts = *facts;
    command->facts.ticket = entry->ticket;
    if (timeline->after.sequence > facts->after.sequence)
        command->facts.after = timeline->after;
    if (launch)
        launch_take_notes(launch, command->notes);
    command->open = true;
    command->link = timeline->open;
    timeline->open = command;
    entry->command = command;
}

void history_begin(struct entry *entry, struct queue *queue, const struct command_facts *facts,
                   const struct launch *launch, bool waits_for_all)
{
    struct timeline *timeline = timeline_of(queue);
    *entry = (struct entry){.queue = queue, .ticket.gate = facts->ticket.gate};
    if (!timeline || timeline->dead)
        return;
    bool in_order = queue->in_order, orders_queue = in_order || facts->kind == COMMAND_BARRIER;
    struct ticket *ticket = &entry->ticket;

    lock_take(&timeline->lock);
    timeline->in_order = in_order;
    ticket->timeline = timeline;
    ticket->follows = in_order || waits_for_all ? surely_enqueued(timeline) : timeline->barrier;
    ticket->sequence = timeline->newest = ++counts.commands;
    entry->earlier_gate = timeline->gate;
    pass_gates(timeline, ticket, orders_queue, waits_for_all);
    if (orders_queue && facts->after.sequence > timeline->after.sequence && facts->kind >= COMMAND_MARKER)
        timeline->after = facts->after;
    if (facts->kind == COMMAND_BARRIER)
        timeline->barrier = ticket->follows;
    if (facts->kind < COMMAND_MARKER)
        keep(timeline, entry, facts, launch);
    lock_drop(&timeline->lock);
}

/* Waits mislead beside another busy queue, and a marker behind a user event makes one busy unseen. Behind a
 * range of user events, a wait might not be safe to try. */
static bool waits_may_not_tell(const struct crowd *crowd, struct gate gate)
{
    enum { CONTEXT_AND_ONE_QUEUE = 2 };
    return crowd->busy > 1 ||
           (event_closed_gates && (crowd->users > CONTEXT_AND_ONE_QUEUE || gate.first != gate.last));
}

static bool needs_mark(const struct timeline *timeline, const struct entry *entry)
{
    return entry->command && waits_may_not_tell(timeline->crowd, entry->ticket.gate) &&
           entry->command->facts.kind != COMMAND_TRANSFER && entry->queue->in_order &&
           !timeline->device->is_cpu;
}

static void close_command(struct timeline *timeline, struct command *command, cl_event event,
                          struct event *lender)
{
    struct command **link = &timeline->open;
    while (*link != command)
        link = &(*link)->link;
    *link = command->link;
    command->open = false;
    command->event = event;
    command->lender = lender;
    if (lender) {
        object_pin(&lender->object);
        lender->command = command;
    }
}

void history_end(struct entry *entry, enum outcome outcome, cl_event event, struct event *lender)
{
    struct timeline *timeline = entry->ticket.timeline;
    struct command *command = entry->command;
    if (!timeline)
        return;
    if (outcome == OUTCOME_ENQUEUED && needs_mark(timeline, entry))
        marks_add(timeline, entry->queue, command);

    lock_take(&timeline->lock);
    if (command)
        close_command(timeline, command, event, lender);
    if (outcome == OUTCOME_ENQUEUED) {
        /* A program that never waits must not fill history with finished commands. */
        bool poll = timeline->enqueued % POLL_EVERY == 0 &&
                    (timeline->count > POLL_EVERY || timeline->spent || !command);
        lock_drop(&timeline->lock);
        if (poll)
            poll_timeline(timeline);
        return;
    }
    if (outcome == OUTCOME_FINISHED)
        timeline_finish_through(timeline, entry->ticket.follows);
    else if (timeline->newest == entry->ticket.sequence)
        timeline->gate = entry->earlier_gate;
    if (command)
        timeline_finish(timeline, command);
    if (outcome == OUTCOME_FINISHED) {
        timeline_unlock_and_sweep(timeline);
        return;
    }
    /* After an error the driver may hang, so it is left alone until there is a verdict. */
    if (!command && timeline->skipped.until == entry->ticket.sequence)
        timeline->skipped.count--;
    lock_drop(&timeline->lock);
}

struct gate history_queue_gate(const struct queue *queue)
{
    struct timeline *timeline = timeline_of(queue);
    if (!timeline)
        return gate_unknown();
    lock_take(&timeline->lock);
    struct gate gate = timeline->gate;
    lock_drop(&timeline->lock);
    return gate;
}

struct ticket history_flush(const struct queue *queue)
{
    struct ticket ticket = {.timeline = timeline_of(queue)};
    if (ticket.timeline) {
        lock_take(&ticket.timeline->lock);
        ticket.follows = ticket.timeline->flushed = surely_enqueued(ticket.timeline);
        ticket.gate = ticket.timeline->any_gate;
        lock_drop(&ticket.timeline->lock);
    }
    return ticket;
}

void history_note_finished(struct ticket ticket)
{
    if (!ticket.timeline)
        return;
    lock_take(&ticket.timeline->lock);
    timeline_finish_through(ticket.timeline, ticket.follows);
    timeline_unlock_and_sweep(ticket.timeline);
}

void history_note_event_finished(struct event *event)
{
    struct timeline *timeline = event->ticket.timeline;
    if (!timeline)
        return;
    lock_take(&timeline->lock);
    timeline_finish_through(timeline, event->ticket.follows);
    if (event->command)
        timeline_finish(timeline, event->command);
    timeline_unlock_and_sweep(timeline);
}

void history_adopt_event(struct event *event)
{
    struct timeline *timeline = event->ticket.timeline;
    if (!timeline)
        return;
    lock_take(&timeline->lock);
    bool needed = event->command;
    lock_drop(&timeline->lock);
    if (!needed)
        return;

    const struct driver *driver = event->object.context->driver;
    bool retained = driver->clRetainEvent(event->object.handle) == CL_SUCCESS;
    lock_take(&timeline->lock);
    struct command *command = event->command;
    if (command) {
        command->lender = NULL;
        command->event = retained ? command->event : NULL;
        event->command = NULL;
    }
    lock_drop(&timeline->lock);
    if (command)
        object_unpin(&event->object);
    else if (retained)
        driver->clReleaseEvent(event->object.handle);
}
