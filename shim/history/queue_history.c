#include "history/queue_history.h"

#include "common/heap.h"

enum {
    BUDGET = 10 * 1024 * 1024, /* for the commands of all queues */
    ALWAYS_ALLOWED = 32,       /* commands on a queue, whatever the others hold */
    MOST_SPARE = 1024,
};

_Static_assert(MARKS_NUMBERS / 2 > HISTORY_MOST_COMMANDS,
               "a mark in flight must not look like one that has landed");

struct queue_history *_Atomic queue_history_list;
THREAD_LOCAL struct unconfirmed_queues queue_history_unconfirmed;
static atomic_size_t budget_spent;

static size_t size_for(unsigned notes)
{
    return sizeof(struct command) + notes * sizeof(struct argument_note);
}

static void free_command(struct command *command)
{
    budget_spent -= size_for(command->note_room);
    heap_free(command);
}

static void leave_siblings(struct attachment *attachment)
{
    struct context_queues *siblings = (struct context_queues *)attachment;
    if (--siblings->users == 0)
        heap_free(siblings);
}

static struct context_queues *join_siblings(struct context *context)
{
    lock_take(&context->object.lock);
    struct context_queues *siblings = (struct context_queues *)context->object.attachment;
    if (!siblings && (siblings = heap_alloc(sizeof *siblings))) {
        *siblings = (struct context_queues){.attachment.drop = leave_siblings, .users = 1};
        context->object.attachment = &siblings->attachment;
    }
    if (siblings)
        siblings->users++;
    lock_drop(&context->object.lock);
    return siblings;
}

/* The commands of a released queue still run, and can still be the culprit. */
static void close_history(struct attachment *attachment)
{
    struct queue_history *history = (struct queue_history *)attachment;
    marks_close(history->marks);
    lock_take(&history->lock);
    history->closing = true;
    history->handle = NULL;
    history->flushed = history->newest;
    for (struct command *command = history->first; command; command = command->next)
        if (history->dead || !(command->event || (command->is_sparse && history->last->event)))
            queue_history_finish(history, command);
    queue_history_unlock_and_sweep(history);
}

static struct queue_history *claim_history(void)
{
    EACH_QUEUE_HISTORY (history)
        if (!history->in_use && !atomic_exchange(&history->in_use, true))
            return history;
    struct queue_history *history = heap_alloc(sizeof *history);
    if (!history)
        return NULL;
    history->in_use = true;
    history->next = queue_history_list;
    while (!atomic_compare_exchange_weak(&queue_history_list, &history->next, history))
        continue;
    return history;
}

void queue_history_open(struct queue *queue)
{
    struct context *context = queue->object.context;
    struct context_queues *siblings = join_siblings(context);
    struct queue_history *history = siblings ? claim_history() : NULL;
    if (!history) {
        if (siblings)
            leave_siblings(&siblings->attachment);
        return;
    }
    lock_take(&history->lock);
    history->attachment.drop = close_history;
    history->dead = false;
    history->driver = context->driver;
    history->device = queue->device;
    history->context_number = context->object.number;
    history->queue_number = queue->object.number;
    history->siblings = siblings;
    history->handle = queue->object.handle;
    history->skipped_events = 0;
    history->skipped = (struct skipped){0};
    history->blockers = history->any_blockers = (struct blockers){0};
    history->after = (struct position){0};
    lock_drop(&history->lock);
    queue->object.attachment = &history->attachment;
}

static struct command *take_command(struct queue_history *history, unsigned notes)
{
    struct command *command = history->spare;
    if (command) {
        history->spare = command->link;
        history->spare_count--;
        if (command->note_room >= notes)
            return command;
        free_command(command);
    }
    bool affordable = budget_spent + size_for(notes) <= BUDGET || history->count < ALWAYS_ALLOWED;
    command = affordable ? heap_alloc(size_for(notes)) : NULL;
    if (command) {
        budget_spent += size_for(notes);
        command->note_room = notes;
    }
    return command;
}

/* The lock serialises writers, so the count needs no costly atomic increment. */
static void change_count(struct queue_history *history, int change)
{
    unsigned before = atomic_load_explicit(&history->count, memory_order_relaxed);
    atomic_store_explicit(&history->count, before + change, memory_order_relaxed);
    if (!before || !(before + change))
        history->siblings->busy += change;
}

struct command *queue_history_add(struct queue_history *history, unsigned notes)
{
    struct command *command = history->count < HISTORY_MOST_COMMANDS ? take_command(history, notes) : NULL;
    if (!command)
        return NULL;
    command->next = NULL;
    command->previous = history->last;
    command->event = NULL;
    command->finished = command->marked = command->wait_failed = command->beside_user_event = false;
    command->progress = PROGRESS_UNKNOWN;
    command->status = 0;
    command->skipped = history->skipped;
    history->skipped = (struct skipped){0};
    *(history->last ? &history->last->next : &history->first) = command;
    history->last = command;
    change_count(history, 1);
    return command;
}

void queue_history_finish(struct queue_history *history, struct command *command)
{
    if (command->finished || command->open)
        return;
    if (command->skipped.until > history->done) {
        struct skipped *heir = command->next ? &command->next->skipped : &history->skipped;
        heir->count += command->skipped.count;
        heir->until = heir->until ? heir->until : command->skipped.until;
    }
    command->finished = true;
    *(command->previous ? &command->previous->next : &history->first) = command->next;
    *(command->next ? &command->next->previous : &history->last) = command->previous;
    command->link = history->spent;
    history->spent = command;
    change_count(history, -1);
}

void queue_history_finish_through(struct queue_history *history, uint64_t sequence)
{
    if (sequence > history->done)
        history->done = sequence;
    for (struct command *command = history->first; command && command->facts.position.sequence <= sequence;
         command = command->next) {
        if (!command->event || history->device->traits->waits_show_failure)
            queue_history_finish(history, command);
        else
            queue_history_note_unconfirmed(history);
    }
    if (history->skipped.until <= sequence)
        history->skipped = (struct skipped){0};
}

void queue_history_complete(struct queue_history *history, struct command *command)
{
    queue_history_finish_through(history, command->facts.position.follows);
    queue_history_finish(history, command);
}

static void recycle(struct queue_history *history, struct command *list)
{
    for (struct command *next; list; list = next) {
        next = list->link;
        if (history->spare_count >= MOST_SPARE) {
            free_command(list);
            continue;
        }
        list->link = history->spare;
        history->spare = list;
        history->spare_count++;
    }
}

/* Returns the marks of a history that it has retired, to be freed without the lock. */
static struct marks *retire_if_drained(struct queue_history *history)
{
    if (!history->closing || history->first || history->spent || history->readers)
        return NULL;
    struct marks *marks = history->marks;
    history->marks = NULL;
    for (struct command *next; history->spare; history->spare = next) {
        next = history->spare->link;
        free_command(history->spare);
    }
    history->spare_count = 0;
    history->closing = false;
    history->skipped = (struct skipped){0};
    leave_siblings(&history->siblings->attachment);
    history->siblings = NULL;
    history->in_use = false;
    return marks;
}

void queue_history_unlock_and_sweep(struct queue_history *history)
{
    while (history->spent && !history->readers) {
        struct command *spent = history->spent;
        history->spent = NULL;
        for (struct command *command = spent; command; command = command->link)
            if (command->program_event)
                command->program_event->command = NULL;
        history->readers++;
        lock_drop(&history->lock);
        for (struct command *command = spent; command; command = command->link) {
            if (command->program_event)
                object_unpin(&command->program_event->object);
            else if (command->event)
                history->driver->clReleaseEvent(command->event);
            command->program_event = NULL;
        }
        lock_take(&history->lock);
        queue_history_remove_reader(history);
        recycle(history, spent);
    }
    struct marks *marks = retire_if_drained(history);
    lock_drop(&history->lock);
    marks_free(marks);
}
