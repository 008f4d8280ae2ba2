#include "history/evidence.h"

#include "common/heap.h"
#include "history/history.h"
#include "history/numbers.h"

static bool is_starting(const struct queue_history *history, const struct command *command)
{
    return history->device->traits->compiles_at_launch && !command->is_sparse &&
           command->progress == PROGRESS_SUBMITTED;
}

static struct pending describe(const struct queue_history *history, const struct command *command)
{
    uint64_t sequence = command->facts.position.sequence;
    const struct running *running = &history->running;
    return (struct pending){
        .command = command->facts,
        .device = history->device,
        .context = history->context_number,
        .progress =
            command->is_sparse && command->progress != PROGRESS_FAILED ? PROGRESS_UNKNOWN : command->progress,
        .status = command->status,
        .blockers = block_state(command->facts.position.blockers),
        .wait_failed = command->wait_failed,
        .beside_user_event = command->beside_user_event,
        .in_order = history->in_order,
        .is_sparse = command->is_sparse,
        .is_starting = is_starting(history, command),
        .flushed = history->flushed >= sequence || (history->open && !history->open->facts.launch),
        .ran = running->sequence == sequence && !running->is_starting ? running->until - running->since : 0,
    };
}

void evidence_save_marks(bool save)
{
    EACH_QUEUE_HISTORY (history) {
        uint16_t landed;
        history->saved_mark =
            save && history->count && marks_last_landed(history->marks, &landed) ? landed + 1 : 0;
    }
}

/* The newest command whose mark has landed, or NULL. */
static const struct command *last_marked_off(const struct queue_history *history)
{
    uint16_t landed = history->saved_mark - 1;
    if (!history->saved_mark && !marks_last_landed(history->marks, &landed))
        return NULL;
    const struct command *command = history->last;
    while (command && !(command->marked && marks_reaches(landed, command->mark)))
        command = command->previous;
    return command;
}

/* Where the commands of one queue are copied to. */
struct copy {
    struct evidence *evidence;
    size_t room;
    const struct command *marked_off;
};

static void add(struct copy *copy, struct pending pending, bool marked)
{
    const struct position *landed = copy->marked_off ? &copy->marked_off->facts.position : NULL;
    uint64_t sequence = pending.command.position.sequence;
    if (landed && (sequence <= landed->follows || sequence == landed->sequence))
        pending.mark = MARK_LANDED;
    else if (marked && !(landed && sequence < landed->sequence))
        pending.mark = MARK_MISSING;
    if (copy->evidence->count < copy->room)
        copy->evidence->commands[copy->evidence->count++] = pending;
    else
        copy->evidence->incomplete = true;
}

static void add_skipped(struct copy *copy, const struct queue_history *history, struct skipped skipped,
                        const struct command *before)
{
    uint64_t follows = history->in_order && before ? before->facts.position.sequence : 0;
    if (skipped.count && skipped.until > history->done)
        add(copy,
            (struct pending){
                .command = {COMMAND_OPAQUE, .position = {history->queue_number, skipped.until, follows}},
                .device = history->device,
                .skipped = skipped.count},
            false);
}

static void add_queue(struct copy *copy, const struct queue_history *history)
{
    struct evidence *evidence = copy->evidence;
    size_t first = evidence->count, missing = 0;
    copy->marked_off = last_marked_off(history);
    for (const struct command *command = history->first; command; command = command->next) {
        add_skipped(copy, history, command->skipped, command->previous);
        add(copy, describe(history, command), command->marked);
    }
    add_skipped(copy, history, history->skipped, history->last);
    for (size_t i = first; i < evidence->count; i++)
        missing += evidence->commands[i].mark == MARK_MISSING;
    bool behind_marker = history->first && history->first->facts.position.follows > history->done;
    if (history->device->traits->waits_are_exact &&
        (behind_marker || marks_in_flight(history->marks) > missing))
        evidence->queue_with_unlisted = evidence->queue_with_unlisted ? UINT64_MAX : history->queue_number;
}

/* Not qsort, which calls malloc, whose heap a kernel may have overwritten. */
static void sort_by_age(struct pending *commands, size_t count)
{
    size_t gap = 1;
    while (gap < count / 3)
        gap = 3 * gap + 1;
    for (; gap; gap /= 3) {
        for (size_t i = gap; i < count; i++) {
            struct pending moved = commands[i];
            size_t at = i;
            for (;
                 at >= gap && commands[at - gap].command.position.sequence > moved.command.position.sequence;
                 at -= gap)
                commands[at] = commands[at - gap];
            commands[at] = moved;
        }
    }
}

struct evidence *evidence_collect(cl_platform_id platform)
{
    /* Other threads may go on enqueuing. Pages that are not needed are never touched. */
    struct copy copy = {.room = HISTORY_MOST_COMMANDS};
    EACH_QUEUE_HISTORY (history)
        copy.room += 2 * (size_t)history->count + 1;
    struct evidence *evidence = copy.evidence =
        heap_alloc(sizeof *evidence + copy.room * sizeof *evidence->commands);
    if (!evidence)
        return NULL;
    evidence->incomplete = history_has_blind_spot;
    EACH_QUEUE_HISTORY (history) {
        lock_take(&history->lock);
        if (history->siblings && !history->dead && (!platform || history->device->platform == platform))
            add_queue(&copy, history);
        lock_drop(&history->lock);
    }
    sort_by_age(evidence->commands, evidence->count);
    return evidence;
}

/* If it finds the command, it returns with the lock of *owner held. */
static struct command *find_command(const struct pending *pending, struct queue_history **owner)
{
    const struct position *wanted = &pending->command.position;
    EACH_QUEUE_HISTORY (history) {
        lock_take(&history->lock);
        struct command *command = history->queue_number == wanted->queue ? history->first : NULL;
        while (command && command->facts.position.sequence != wanted->sequence)
            command = command->next;
        *owner = history;
        if (command)
            return command;
        lock_drop(&history->lock);
    }
    return NULL;
}

struct argument_note *evidence_notes(const struct pending *pending)
{
    struct queue_history *history;
    const struct signature *signature = pending->command.signature;
    const struct command *command = signature ? find_command(pending, &history) : NULL;
    if (!command)
        return NULL;
    struct argument_note *notes = heap_alloc(signature->count * sizeof *notes);
    if (notes)
        memcpy(notes, command->notes, signature->count * sizeof *notes);
    lock_drop(&history->lock);
    return notes;
}

void evidence_forget(const struct pending *pending)
{
    struct queue_history *history;
    struct command *command = find_command(pending, &history);
    if (command) {
        queue_history_finish(history, command);
        lock_drop(&history->lock);
    }
}

/* The command whose event shows that a sparse launch has finished, or the queue's last. */
static const struct command *evidence_for(const struct command *command)
{
    while (command->next && !command->event)
        command = command->next;
    return command;
}

/* Of the commands that could be running, one that the driver says has failed, or else is running. */
static const struct command *head_of(const struct queue_history *history)
{
    const struct command *best = NULL;
    for (const struct command *command = history->first; command; command = command->next) {
        /* It has finished long before the command that would show that. */
        if (command->is_sparse && command->facts.is_harmless && !command->event && command->next)
            continue;
        if (best && command->facts.position.follows >= best->facts.position.sequence)
            break;
        bool blocked = block_state(command->facts.position.blockers) == BLOCKED;
        if (blocked && history->in_order)
            break;
        if (!blocked &&
            (!best || (command->progress >= PROGRESS_RUNNING && command->progress > best->progress)))
            best = command;
    }
    return best;
}

/* Where events end in batches, the oldest command may well have finished. */
static const struct command *head_by_marks(const struct queue_history *history)
{
    const struct command *head = head_of(history);
    bool batched = head && history->device->traits->marks == MARKS_ALWAYS && head->progress < PROGRESS_FAILED;
    const struct command *marked_off = batched ? last_marked_off(history) : NULL;
    return marked_off && marked_off->next ? marked_off->next : head;
}

/* A sparse launch may be running if the command that has its evidence has been sent on. */
static bool is_sent_on(const struct queue_history *history, const struct command *command)
{
    return history->device->is_cpu || evidence_for(command)->progress > PROGRESS_QUEUED;
}

/* Sparse launches have finished if the driver has turned to the command behind them. */
static const struct command *past_finished(const struct queue_history *history, const struct command *head)
{
    if (!head || !head->is_sparse || !history->device->traits->compiles_at_launch)
        return head;
    const struct command *behind = evidence_for(head);
    bool has_turn = behind->progress == PROGRESS_SUBMITTED || behind->progress == PROGRESS_RUNNING;
    return has_turn && !behind->is_sparse ? behind : head;
}

bool evidence_of_head(struct queue_history *history, struct pending *pending)
{
    if (!history->count || history->dead)
        return false;
    lock_take(&history->lock);
    const struct command *head = past_finished(history, head_by_marks(history));
    if (head) {
        *pending = describe(history, head);
        if (pending->progress == PROGRESS_UNKNOWN && head != history->first && history->in_order)
            pending->progress = history->first->progress;
        if (head->is_sparse && pending->progress < PROGRESS_FAILED)
            pending->progress = is_sent_on(history, head) ? PROGRESS_SUBMITTED : PROGRESS_UNKNOWN;
    }
    /* With no event, and its call returned, nothing would ever show that it has finished. */
    bool watchable =
        head && (head->event || head->open || (head->is_sparse && (history->handle || history->last->event)));
    lock_drop(&history->lock);
    return watchable;
}

unsigned evidence_of_sparse_run(struct queue_history *history, struct pending *run, unsigned room)
{
    unsigned count = 0;
    lock_take(&history->lock);
    for (const struct command *command = head_by_marks(history); command && count < room;
         command = command->is_sparse && !command->event ? command->next : NULL)
        if (command->facts.kind == COMMAND_LAUNCH)
            run[count++] = describe(history, command);
    lock_drop(&history->lock);
    return count;
}

struct looks evidence_time_head(struct queue_history *history, const struct pending *head, struct looks looks)
{
    uint64_t sequence = head->command.position.sequence;
    struct running *running = &history->running;
    lock_take(&history->lock);
    if (running->sequence != sequence || running->until != looks.before ||
        running->is_starting != head->is_starting)
        *running = (struct running){sequence, looks.now, looks.now, head->is_starting};
    struct looks taken = {running->until - running->since, looks.now - running->since};
    running->until = looks.now;
    lock_drop(&history->lock);
    return taken;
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

bool evidence_needs_wait(cl_platform_id platform)
{
    bool hidden = false, shown = false;
    EACH_QUEUE_HISTORY (history) {
        lock_take(&history->lock);
        bool counts = history->first && (!platform || history->device->platform == platform);
        hidden |= counts && history->device->traits->only_waits_find_loss;
        for (const struct command *command = history->first; counts && command; command = command->next)
            shown |= command->progress >= PROGRESS_FAILED || command->wait_failed;
        lock_drop(&history->lock);
    }
    return hidden && !shown;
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

uint64_t evidence_count_through(uint64_t sequence)
{
    if (numbers_is_count(sequence))
        return sequence;
    uint64_t later = 0;
    EACH_QUEUE_HISTORY (history) {
        lock_take(&history->lock);
        uint64_t oldest_recent = UINT64_MAX;
        for (const struct recent *one = history->recent; one < history->recent + HISTORY_RECENT; one++) {
            later += one->sequence > sequence;
            oldest_recent = one->sequence < oldest_recent ? one->sequence : oldest_recent;
        }
        for (const struct command *command = history->first; command; command = command->next)
            later += command->facts.position.sequence > sequence &&
                     command->facts.position.sequence < oldest_recent;
        lock_drop(&history->lock);
    }
    return numbers_command_count() - later;
}

void evidence_set_dead(cl_platform_id platform, bool dead)
{
    EACH_QUEUE_HISTORY (history) {
        lock_take(&history->lock);
        if (history->siblings && history->device->platform == platform) {
            /* Their events go at the next sweep, when the program itself trusts the driver again. */
            for (struct command *command = history->first; dead && command; command = command->next)
                queue_history_finish(history, command);
            if (dead)
                queue_history_finish_through(history, history->newest);
            history->dead = dead;
        }
        lock_drop(&history->lock);
    }
}
