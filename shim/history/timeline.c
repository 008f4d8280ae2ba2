#include "history/timeline.h"

#include "base/heap.h"
#include "history/marks.h"

enum {
    BUDGET = 10 * 1024 * 1024, /* for the commands of all queues */
    ALWAYS_ALLOWED = 32,       /* commands on a queue, whatever the others hold */
    MOST_SPARE = 1024,
};

struct timeline *_Atomic timeline_list;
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

static void leave_crowd(struct attachment *attachment)
{
    struct crowd *crowd = (struct crowd *)attachment;
    if (--crowd->users == 0)
        heap_free(crowd);
}

static struct crowd *join_crowd(struct context *context)
{
    lock_take(&context->object.lock);
    struct crowd *crowd = (struct crowd *)context->object.attachment;
    if (!crowd && (crowd = heap_alloc(sizeof *crowd))) {
        *crowd = (struct crowd){.attachment.drop = leave_crowd, .users = 1};
        context->object.attachment = &crowd->attachment;
    }
    if (crowd)
        crowd->users++;
    lock_drop(&context->object.lock);
    return crowd;
}

/* The commands of a released queue still run, and can still be the culprit. */
static void close_timeline(struct attachment *attachment)
{
    struct timeline *timeline = (struct timeline *)attachment;
    marks_close(timeline->marks);
    lock_take(&timeline->lock);
    timeline->closing = true;
    timeline->flushed = timeline->newest;
    for (struct command *command = timeline->first; command; command = command->next)
        if (timeline->dead || !command->event)
            timeline_finish(timeline, command);
    timeline_unlock_and_sweep(timeline);
}

static struct timeline *claim_timeline(void)
{
    EACH_TIMELINE (timeline)
        if (!timeline->in_use && !atomic_exchange(&timeline->in_use, true))
            return timeline;
    struct timeline *timeline = heap_alloc(sizeof *timeline);
    if (!timeline)
        return NULL;
    timeline->in_use = true;
    timeline->next = timeline_list;
    while (!atomic_compare_exchange_weak(&timeline_list, &timeline->next, timeline))
        continue;
    return timeline;
}

void timeline_open(struct queue *queue)
{
    struct context *context = queue->object.context;
    struct crowd *crowd = join_crowd(context);
    struct timeline *timeline = crowd ? claim_timeline() : NULL;
    if (!timeline) {
        if (crowd)
            leave_crowd(&crowd->attachment);
        return;
    }
    lock_take(&timeline->lock);
    timeline->attachment.drop = close_timeline;
    timeline->dead = false;
    timeline->driver = context->driver;
    timeline->device = queue->device;
    timeline->context_number = context->object.number;
    timeline->queue_number = queue->object.number;
    timeline->crowd = crowd;
    timeline->skipped = (struct skipped){0};
    timeline->gate = timeline->any_gate = (struct gate){0};
    timeline->after = (struct ticket){0};
    lock_drop(&timeline->lock);
    queue->object.attachment = &timeline->attachment;
}

static struct command *take_command(struct timeline *timeline, unsigned notes)
{
    struct command *command = timeline->spare;
    if (command) {
        timeline->spare = command->link;
        timeline->spare_count--;
        if (command->note_room >= notes)
            return command;
        free_command(command);
    }
    bool affordable = budget_spent + size_for(notes) <= BUDGET || timeline->count < ALWAYS_ALLOWED;
    command = affordable ? heap_alloc(size_for(notes)) : NULL;
    if (command) {
        budget_spent += size_for(notes);
        command->note_room = notes;
    }
    return command;
}

/* The lock serialises writers, so the count needs no costly atomic increment. */
static void change_count(struct timeline *timeline, int change)
{
    unsigned before = atomic_load_explicit(&timeline->count, memory_order_relaxed);
    atomic_store_explicit(&timeline->count, before + change, memory_order_relaxed);
    if (!before || !(before + change))
        timeline->crowd->busy += change;
}

struct command *timeline_add(struct timeline *timeline, unsigned notes)
{
    struct command *command = timeline->count < TIMELINE_MOST_COMMANDS ? take_command(timeline, notes) : NULL;
    if (!command)
        return NULL;
    command->next = NULL;
    command->previous = timeline->last;
    command->event = NULL;
    command->finished = command->marked = false;
    command->progress = PROGRESS_UNKNOWN;
    command->status = 0;
    command->skipped = timeline->skipped;
    timeline->skipped = (struct skipped){0};
    *(timeline->last ? &timeline->last->next : &timeline->first) = command;
    timeline->last = command;
    change_count(timeline, 1);
    return command;
}

void timeline_finish(struct timeline *timeline, struct command *command)
{
    if (command->finished || command->open)
        return;
    if (command->skipped.until > timeline->done) {
        struct skipped *heir = command->next ? &command->next->skipped : &timeline->skipped;
        heir->count += command->skipped.count;
        heir->until = heir->until ? heir->until : command->skipped.until;
    }
    command->finished = true;
    *(command->previous ? &command->previous->next : &timeline->first) = command->next;
    *(command->next ? &command->next->previous : &timeline->last) = command->previous;
    command->link = timeline->spent;
    timeline->spent = command;
    change_count(timeline, -1);
}

void timeline_finish_through(struct timeline *timeline, uint64_t sequence)
{
    if (sequence > timeline->done)
        timeline->done = sequence;
    for (struct command *command = timeline->first; command && command->facts.ticket.sequence <= sequence;
         command = command->next)
        timeline_finish(timeline, command);
    if (timeline->skipped.until <= sequence)
        timeline->skipped = (struct skipped){0};
}

void timeline_complete(struct timeline *timeline, struct command *command)
{
    timeline_finish_through(timeline, command->facts.ticket.follows);
    timeline_finish(timeline, command);
}

static void recycle(struct timeline *timeline, struct command *list)
{
    for (struct command *next; list; list = next) {
        next = list->link;
        if (timeline->spare_count >= MOST_SPARE) {
            free_command(list);
            continue;
        }
        list->link = timeline->spare;
        timeline->spare = list;
        timeline->spare_count++;
    }
}

/* Returns the marks of a timeline that it has retired, to be freed without the lock. */
static struct marks *retire_if_drained(struct timeline *timeline)
{
    if (!timeline->closing || timeline->first || timeline->spent || timeline->readers)
        return NULL;
    struct marks *marks = timeline->marks;
    timeline->marks = NULL;
    for (struct command *next; timeline->spare; timeline->spare = next) {
        next = timeline->spare->link;
        free_command(timeline->spare);
    }
    timeline->spare_count = 0;
    timeline->closing = false;
    timeline->skipped = (struct skipped){0};
    leave_crowd(&timeline->crowd->attachment);
    timeline->crowd = NULL;
    timeline->in_use = false;
    return marks;
}

void timeline_unlock_and_sweep(struct timeline *timeline)
{
    while (timeline->spent && !timeline->readers) {
        struct command *spent = timeline->spent;
        timeline->spent = NULL;
        for (struct command *command = spent; command; command = command->link)
            if (command->lender)
                command->lender->command = NULL;
        timeline->readers++;
        lock_drop(&timeline->lock);
        for (struct command *command = spent; command; command = command->link) {
            if (command->lender)
                object_unpin(&command->lender->object);
            else if (command->event)
                timeline->driver->clReleaseEvent(command->event);
            command->lender = NULL;
        }
        lock_take(&timeline->lock);
        timeline->readers--;
        recycle(timeline, spent);
    }
    struct marks *marks = retire_if_drained(timeline);
    lock_drop(&timeline->lock);
    marks_free(marks);
}
