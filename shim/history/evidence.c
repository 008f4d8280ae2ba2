#include "history/evidence.h"

#include "common/heap.h"
#include "history/history.h"

static bool runs_code(const struct command *command)
{
    return command->facts.kind != COMMAND_TRANSFER;
}

static uint64_t still_skipped(const struct queue_history *history, struct skipped skipped)
{
    return skipped.until > history->done ? skipped.count : 0;
}

static void describe(const struct queue_history *history, const struct command *command, bool with_notes,
                     struct pending *pending)
{
    const struct command_facts *facts = &command->facts;
    uint64_t sequence = facts->position.sequence;
    *pending = (struct pending){
        .command = *facts,
        .first = history->first->facts,
        .device = history->device,
        .context = history->context_number,
        .queue = history->queue_number,
        .progress = command->progress,
        .status = command->status,
        .blockers = block_state(facts->position.blockers),
        .in_order = history->in_order,
        .flushed = history->flushed >= sequence || (history->open && !history->open->facts.launch),
        .marked = command->marked && history->marks,
        .oldest = history->first->facts.position.sequence,
        .skipped = still_skipped(history, command->skipped),
        .ran = history->running.sequence == sequence ? history->running.until - history->running.since : 0,
    };
    size_t size = facts->signature && with_notes ? facts->signature->count * sizeof *command->notes : 0;
    if (size && (pending->notes = heap_alloc(size)))
        memcpy(pending->notes, command->notes, size);
}

/* Of the commands that could be running, one that the driver says has failed, or else is running. */
static const struct command *choose(const struct queue_history *history, bool code_only, const char *kernel)
{
    const struct command *best = NULL;
    for (const struct command *command = history->first; command; command = command->next) {
        const struct signature *signature = command->facts.signature;
        if (best && command->facts.position.follows >= best->facts.position.sequence)
            break;
        if ((code_only && !runs_code(command)) ||
            (kernel && signature && strcmp(signature->name, kernel) != 0))
            continue;
        bool closed = block_state(command->facts.position.blockers) == BLOCKED;
        if (closed && history->in_order)
            break;
        if (!closed &&
            (!best || (command->progress >= PROGRESS_RUNNING && command->progress > best->progress)))
            best = command;
    }
    return best;
}

static void count_others(const struct queue_history *history, const struct command *chosen,
                         const char *kernel, struct pending *pending)
{
    uint64_t sequence = chosen->facts.position.sequence;
    for (const struct command *other = history->first; other; other = other->next) {
        const struct command_facts *facts = &other->facts;
        bool follows = facts->position.follows >= sequence;
        if (other == chosen)
            continue;
        if (!follows)
            pending->skipped += still_skipped(history, other->skipped);
        if (!runs_code(other))
            pending->behind_transfer |= facts->position.sequence < sequence && history->in_order;
        else if (follows)
            pending->followers++;
        else if (other->progress != PROGRESS_QUEUED && block_state(facts->position.blockers) != BLOCKED &&
                 !(kernel && facts->signature && strcmp(facts->signature->name, kernel) != 0))
            pending->rivals++;
    }
    if (history->in_order)
        pending->followers += still_skipped(history, history->skipped);
    else
        pending->skipped += still_skipped(history, history->skipped);
}

static void collect_queue(struct evidence *evidence, struct queue_history *history, const char *kernel)
{
    queue_history_collect_marks(history);
    bool transferring = history->in_order && history->first && history->first->progress == PROGRESS_RUNNING;
    const struct command *chosen = choose(history, kernel || !transferring, kernel);
    if (!chosen && !kernel)
        chosen = choose(history, false, NULL);
    /* A queue that a user event holds back ran nothing, but its commands still spoil others' waits. */
    if (!chosen && !kernel)
        chosen = history->first;
    if (!chosen || (!runs_code(chosen) && block_state(chosen->facts.position.blockers) != BLOCKED))
        evidence->skipped += still_skipped(history, history->skipped);
    if (chosen && evidence->count == EVIDENCE_MOST_QUEUES) {
        evidence->incomplete = true;
    } else if (chosen) {
        struct pending *pending = &evidence->queues[evidence->count++];
        describe(history, chosen, true, pending);
        count_others(history, chosen, kernel, pending);
    }
}

struct evidence *evidence_collect(struct evidence_filter filter)
{
    struct evidence *evidence = heap_alloc(sizeof *evidence);
    if (!evidence)
        return NULL;
    evidence->incomplete = history_has_blind_spot;
    EACH_QUEUE_HISTORY (history) {
        lock_take(&history->lock);
        const struct device *device = history->siblings && !history->dead ? history->device : NULL;
        if (device && (!filter.platform || device->platform == filter.platform) &&
            (!filter.cpu_only || device->is_cpu))
            collect_queue(evidence, history, filter.kernel);
        lock_drop(&history->lock);
    }
    return evidence;
}

void evidence_free(struct evidence *evidence)
{
    for (unsigned i = 0; evidence && i < evidence->count; i++)
        heap_free(evidence->queues[i].notes);
    heap_free(evidence);
}

bool evidence_of_head(struct queue_history *history, struct pending *pending, bool with_notes)
{
    if (!history->count || history->dead)
        return false;
    lock_take(&history->lock);
    const struct command *head = choose(history, false, NULL);
    if (head)
        describe(history, head, with_notes, pending);
    /* With no event, and its call returned, nothing would ever show that it has finished. */
    bool watchable = head && (head->event || head->open);
    lock_drop(&history->lock);
    if (head && !watchable)
        heap_free(pending->notes);
    return watchable;
}

uint64_t evidence_note_running(struct queue_history *history, uint64_t sequence, struct looks looks)
{
    lock_take(&history->lock);
    if (history->running.sequence != sequence || history->running.until != looks.before)
        history->running = (struct running){sequence, looks.now};
    history->running.until = looks.now;
    uint64_t ran = looks.now - history->running.since;
    lock_drop(&history->lock);
    return ran;
}

static bool is_unfinished(const struct queue_history *history, struct position position)
{
    const struct command *command = history->first;
    while (command && command->facts.position.sequence > position.follows &&
           command->facts.position.sequence < position.sequence)
        command = command->next;
    return command && command->facts.position.sequence <= position.sequence;
}

bool evidence_unfinished(struct position position)
{
    bool unfinished = false;
    EACH_QUEUE_HISTORY (history) {
        if (!position.sequence || !history->count)
            continue;
        lock_take(&history->lock);
        unfinished |= history->queue_number == position.queue && is_unfinished(history, position);
        lock_drop(&history->lock);
    }
    return unfinished;
}

bool evidence_any_in_flight(void)
{
    EACH_QUEUE_HISTORY (history)
        if (history->count && !history->dead)
            return true;
    return false;
}

unsigned evidence_recent(struct recent recent[HISTORY_RECENT])
{
    unsigned count = 0;
    EACH_QUEUE_HISTORY (history) {
        lock_take(&history->lock);
        for (const struct recent *one = history->recent; one < history->recent + HISTORY_RECENT; one++) {
            if (!one->sequence || (count == HISTORY_RECENT && one->sequence < recent[count - 1].sequence))
                continue;
            unsigned at = count < HISTORY_RECENT ? count++ : count - 1;
            for (; at > 0 && recent[at - 1].sequence < one->sequence; at--)
                recent[at] = recent[at - 1];
            recent[at] = *one;
        }
        lock_drop(&history->lock);
    }
    return count;
}

void evidence_set_dead(cl_platform_id platform, bool dead)
{
    EACH_QUEUE_HISTORY (history) {
        lock_take(&history->lock);
        if (history->siblings && history->device->platform == platform) {
            /* Their events go at the next sweep, when the program itself trusts the driver again. */
            if (dead)
                queue_history_finish_through(history, history->newest);
            history->dead = dead;
        }
        lock_drop(&history->lock);
    }
}
