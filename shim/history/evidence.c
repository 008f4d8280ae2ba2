#include "history/evidence.h"

#include "base/heap.h"
#include "history/history.h"
#include "history/marks.h"

static bool runs_code(const struct command *command)
{
    return command->facts.kind != COMMAND_TRANSFER;
}

static uint64_t still_skipped(const struct timeline *timeline, struct skipped skipped)
{
    return skipped.until > timeline->done ? skipped.count : 0;
}

static void describe(const struct timeline *timeline, const struct command *command, bool with_notes,
                     struct pending *pending)
{
    const struct command_facts *facts = &command->facts;
    uint64_t sequence = facts->ticket.sequence;
    *pending = (struct pending){
        .command = *facts,
        .first = timeline->first->facts,
        .device = timeline->device,
        .context = timeline->context_number,
        .queue = timeline->queue_number,
        .progress = command->progress,
        .status = command->status,
        .gate = gate_state(facts->ticket.gate),
        .in_order = timeline->in_order,
        .flushed = timeline->flushed >= sequence || (timeline->open && !timeline->open->facts.launch),
        .marked = command->marked && timeline->marks,
        .oldest = timeline->first->facts.ticket.sequence,
        .skipped = still_skipped(timeline, command->skipped),
        .ran = timeline->run.sequence == sequence ? timeline->run.until - timeline->run.since : 0,
    };
    size_t size = facts->signature && with_notes ? facts->signature->count * sizeof *command->notes : 0;
    if (size && (pending->notes = heap_alloc(size)))
        memcpy(pending->notes, command->notes, size);
}

/* Of the commands that could be running, one that the driver says has failed, or else is running. */
static const struct command *choose(const struct timeline *timeline, bool code_only, const char *kernel)
{
    const struct command *best = NULL;
    for (const struct command *command = timeline->first; command; command = command->next) {
        const struct signature *signature = command->facts.signature;
        if (best && command->facts.ticket.follows >= best->facts.ticket.sequence)
            break;
        if ((code_only && !runs_code(command)) ||
            (kernel && signature && strcmp(signature->name, kernel) != 0))
            continue;
        bool closed = gate_state(command->facts.ticket.gate) == GATE_CLOSED;
        if (closed && timeline->in_order)
            break;
        if (!closed &&
            (!best || (command->progress >= PROGRESS_RUNNING && command->progress > best->progress)))
            best = command;
    }
    return best;
}

static void count_others(const struct timeline *timeline, const struct command *chosen, const char *kernel,
                         struct pending *pending)
{
    uint64_t sequence = chosen->facts.ticket.sequence;
    for (const struct command *other = timeline->first; other; other = other->next) {
        const struct command_facts *facts = &other->facts;
        bool follows = facts->ticket.follows >= sequence;
        if (other == chosen)
            continue;
        if (!follows)
            pending->skipped += still_skipped(timeline, other->skipped);
        if (!runs_code(other))
            pending->behind_transfer |= facts->ticket.sequence < sequence && timeline->in_order;
        else if (follows)
            pending->followers++;
        else if (other->progress != PROGRESS_QUEUED && gate_state(facts->ticket.gate) != GATE_CLOSED &&
                 !(kernel && facts->signature && strcmp(facts->signature->name, kernel) != 0))
            pending->rivals++;
    }
    if (timeline->in_order)
        pending->followers += still_skipped(timeline, timeline->skipped);
    else
        pending->skipped += still_skipped(timeline, timeline->skipped);
}

static void collect_queue(struct evidence *evidence, struct timeline *timeline, const char *kernel)
{
    marks_collect(timeline);
    bool transferring =
        timeline->in_order && timeline->first && timeline->first->progress == PROGRESS_RUNNING;
    const struct command *chosen = choose(timeline, kernel || !transferring, kernel);
    if (!chosen && !kernel)
        chosen = choose(timeline, false, NULL);
    /* A queue that a user event holds back ran nothing, but its commands still spoil others' waits. */
    if (!chosen && !kernel)
        chosen = timeline->first;
    if (!chosen || (!runs_code(chosen) && gate_state(chosen->facts.ticket.gate) != GATE_CLOSED))
        evidence->skipped += still_skipped(timeline, timeline->skipped);
    if (chosen && evidence->count == EVIDENCE_MOST_QUEUES) {
        evidence->incomplete = true;
    } else if (chosen) {
        struct pending *pending = &evidence->queues[evidence->count++];
        describe(timeline, chosen, true, pending);
        count_others(timeline, chosen, kernel, pending);
    }
}

struct evidence *evidence_collect(struct evidence_filter filter)
{
    struct evidence *evidence = heap_alloc(sizeof *evidence);
    if (!evidence)
        return NULL;
    evidence->incomplete = history_has_blind_spot;
    EACH_TIMELINE (timeline) {
        lock_take(&timeline->lock);
        const struct device *device = timeline->crowd && !timeline->dead ? timeline->device : NULL;
        if (device && (!filter.platform || device->platform == filter.platform) &&
            (!filter.cpu_only || device->is_cpu))
            collect_queue(evidence, timeline, filter.kernel);
        lock_drop(&timeline->lock);
    }
    return evidence;
}

void evidence_free(struct evidence *evidence)
{
    for (unsigned i = 0; evidence && i < evidence->count; i++)
        heap_free(evidence->queues[i].notes);
    heap_free(evidence);
}

bool evidence_of_head(struct timeline *timeline, struct pending *pending, bool with_notes)
{
    if (!timeline->count || timeline->dead)
        return false;
    lock_take(&timeline->lock);
    const struct command *head = choose(timeline, false, NULL);
    if (head)
        describe(timeline, head, with_notes, pending);
    /* With no event, and its call returned, nothing would ever show that it has finished. */
    bool watchable = head && (head->event || head->open);
    lock_drop(&timeline->lock);
    if (head && !watchable)
        heap_free(pending->notes);
    return watchable;
}

uint64_t evidence_note_running(struct timeline *timeline, uint64_t sequence, struct looks looks)
{
    lock_take(&timeline->lock);
    if (timeline->run.sequence != sequence || timeline->run.until != looks.before)
        timeline->run = (struct run){sequence, looks.now};
    timeline->run.until = looks.now;
    uint64_t ran = looks.now - timeline->run.since;
    lock_drop(&timeline->lock);
    return ran;
}

bool evidence_unfinished(struct ticket ticket)
{
    if (!ticket.timeline)
        return false;
    lock_take(&ticket.timeline->lock);
    const struct command *command = ticket.timeline->first;
    while (command && command->facts.ticket.sequence > ticket.follows &&
           command->facts.ticket.sequence < ticket.sequence)
        command = command->next;
    bool unfinished = command && command->facts.ticket.sequence <= ticket.sequence;
    lock_drop(&ticket.timeline->lock);
    return unfinished;
}

bool evidence_any_in_flight(void)
{
    EACH_TIMELINE (timeline)
        if (timeline->count && !timeline->dead)
            return true;
    return false;
}

unsigned evidence_recent(struct recent recent[TIMELINE_RECENT])
{
    unsigned count = 0;
    EACH_TIMELINE (timeline) {
        lock_take(&timeline->lock);
        for (const struct recent *one = timeline->recent; one < timeline->recent + TIMELINE_RECENT; one++) {
            if (!one->sequence || (count == TIMELINE_RECENT && one->sequence < recent[count - 1].sequence))
                continue;
            unsigned at = count < TIMELINE_RECENT ? count++ : count - 1;
            for (; at > 0 && recent[at - 1].sequence < one->sequence; at--)
                recent[at] = recent[at - 1];
            recent[at] = *one;
        }
        lock_drop(&timeline->lock);
    }
    return count;
}

void evidence_set_dead(cl_platform_id platform, bool dead)
{
    EACH_TIMELINE (timeline) {
        lock_take(&timeline->lock);
        if (timeline->crowd && timeline->device->platform == platform) {
            /* Their events go at the next sweep, when the program itself trusts the driver again. */
            if (dead)
                timeline_finish_through(timeline, timeline->newest);
            timeline->dead = dead;
        }
        lock_drop(&timeline->lock);
    }
}
