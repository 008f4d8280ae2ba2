#include "history/poll.h"

#include "base/process.h"
#include "common/clock.h"

enum { STRIDE = 32 };

#define READER_PATIENCE (10 * MILLISECOND)
#define ENQUEUE_PATIENCE (500 * MILLISECOND)

/* Each of the static functions here is entered and left with the lock held, as a reader. */

static enum progress progress_of(cl_int status)
{
    return status == CL_COMPLETE    ? PROGRESS_COMPLETE
           : status == CL_RUNNING   ? PROGRESS_RUNNING
           : status == CL_SUBMITTED ? PROGRESS_SUBMITTED
           : status == CL_QUEUED    ? PROGRESS_QUEUED
                                    : PROGRESS_FAILED;
}

static enum progress note_answer(struct queue_history *history, struct command *command, cl_int status)
{
    command->status = status;
    command->progress = status == CL_INVALID_EVENT ? PROGRESS_UNKNOWN : progress_of(status);
    /* A command behind a user event that was set to an error fails by the program's wish. */
    if (command->progress == PROGRESS_FAILED && block_state(command->facts.position.blockers) == CANCELLED) {
        queue_history_finish(history, command);
        return PROGRESS_COMPLETE;
    }
    if (command->progress == PROGRESS_COMPLETE)
        queue_history_complete(history, command);
    return command->progress;
}

/* Once its device is dead, NVIDIA fails this query for every event, finished or not. */
static enum progress ask_status(struct queue_history *history, struct command *command, bool *refused)
{
    cl_event event = command->event;
    cl_int status = CL_QUEUED;
    lock_drop(&history->lock);
    cl_int error = history->driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                                   &status, NULL);
    lock_take(&history->lock);
    *refused = error != CL_SUCCESS && error != CL_INVALID_EVENT && error != CL_OUT_OF_HOST_MEMORY;
    if (*refused) {
        command->status = error;
        return command->progress = PROGRESS_FAILED;
    }
    return error ? PROGRESS_UNKNOWN : note_answer(history, command, status);
}

static cl_int wait_for(struct queue_history *history, const struct command *command)
{
    cl_event event = command->event;
    lock_drop(&history->lock);
    cl_int error = history->driver->clWaitForEvents(1, &event);
    lock_take(&history->lock);
    return error;
}

static bool can_be_asked(const struct command *command)
{
    return command->event && !command->finished;
}

static bool is_held_back(const struct command *command)
{
    return block_state_may_wait(block_state(command->facts.position.blockers));
}

static bool start_reading(struct queue_history *history)
{
    if (!history->in_use || history->dead)
        return false;
    lock_take(&history->lock);
    history->readers++;
    return true;
}

static void stop_reading(struct queue_history *history, bool sweep)
{
    queue_history_remove_reader(history);
    if (sweep)
        queue_history_unlock_and_sweep(history);
    else
        lock_drop(&history->lock);
}

/* On an in-order queue one answer settles all the commands before it. */
static void skip_ahead(struct queue_history *history, uint64_t newest)
{
    for (bool refused; history->in_order && !process_exiting;) {
        struct command *command = history->first;
        for (int i = 0; command && i < STRIDE; i++)
            command = command->next;
        if (!command || command->facts.position.sequence > newest || !can_be_asked(command) ||
            ask_status(history, command, &refused) != PROGRESS_COMPLETE)
            return;
    }
}

static bool poll(struct queue_history *history, bool eager)
{
    if (!start_reading(history))
        return false;
    uint64_t newest = history->newest;
    bool failed = false, refused;
    unsigned unfinished = 0, enough = history->in_order ? 1 : STRIDE;
    skip_ahead(history, newest);
    for (struct command *command = history->first;
         command && command->facts.position.sequence <= newest && !failed && unfinished < enough;
         command = command->next) {
        if (!can_be_asked(command))
            continue;
        enum progress progress = ask_status(history, command, &refused);
        failed = progress == PROGRESS_FAILED;
        unfinished += progress != PROGRESS_COMPLETE;
    }
    stop_reading(history, !failed && (eager || !history->first));
    return failed;
}

bool poll_queue(struct queue_history *history)
{
    return poll(history, true);
}

bool poll_if_stalled(struct queue_history *history)
{
    lock_take(&history->lock);
    uint64_t oldest = history->first ? history->first->facts.position.sequence : 0;
    bool stalled = oldest && oldest == history->oldest_seen;
    lock_drop(&history->lock);
    bool failed = stalled && poll(history, false);
    lock_take(&history->lock);
    history->oldest_seen = history->first ? history->first->facts.position.sequence : 0;
    lock_drop(&history->lock);
    return failed;
}

static bool belongs_to(struct queue_history *history, const struct context *context)
{
    return history->context_number == context->object.number && !history->dead;
}

void poll_context(const struct context *context)
{
    EACH_QUEUE_HISTORY (history) {
        if (!history->in_use)
            continue;
        lock_take(&history->lock);
        bool belongs = belongs_to(history, context);
        lock_drop(&history->lock);
        if (!belongs || poll_queue(history))
            continue;
        /* The last reader lets the events go, and the monitor is one for microseconds. */
        uint64_t deadline = clock_now() + READER_PATIENCE;
        lock_take(&history->lock);
        while (history->readers && belongs_to(history, context) &&
               condition_wait(&history->changed, &history->lock, deadline))
            continue;
        lock_drop(&history->lock);
    }
}

/* An unknown extension's command has no event, and could be waiting for anything. */
static bool drain(struct queue_history *history)
{
    for (struct command *command = history->first; command; command = command->next) {
        if (command->facts.kind == COMMAND_OPAQUE && !command->event)
            break;
        if (!can_be_asked(command) || is_held_back(command))
            continue;
        bool refused;
        if (block_state(command->facts.position.blockers) != CANCELLED &&
            wait_for(history, command) == CL_SUCCESS)
            queue_history_complete(history, command);
        else if (can_be_asked(command) && ask_status(history, command, &refused) == PROGRESS_FAILED)
            return false;
    }
    return true;
}

struct device *poll_drain(void)
{
    EACH_QUEUE_HISTORY (history) {
        if (!history->count || !start_reading(history))
            continue;
        struct device *failed = drain(history) ? NULL : history->device;
        stop_reading(history, !failed);
        if (failed)
            return failed;
    }
    return NULL;
}

/* A launch can kill the device before its own call has returned with the event. On a CPU the questions come
 * from a copy of the crashed process, where it never will. */
static void await_event(struct queue_history *history, const struct command *command)
{
    bool worthwhile = command->facts.kind != COMMAND_TRANSFER && !history->device->is_cpu;
    uint64_t deadline = clock_now() + ENQUEUE_PATIENCE;
    while (worthwhile && command->open && condition_wait(&history->changed, &history->lock, deadline))
        continue;
}

/* Waits, oldest first, stay truthful where status queries are refused. Only then is it safe to wait:
 * on a healthy device a command may run for hours. */
static void question(struct queue_history *history, atomic_uint *answers)
{
    unsigned unfinished = 0;
    queue_history_collect_marks(history);
    for (struct command *command = history->first; command && unfinished < STRIDE; command = command->next) {
        await_event(history, command);
        ++*answers;
        if (!can_be_asked(command))
            continue;
        bool refused;
        enum progress progress = ask_status(history, command, &refused);
        if (refused && can_be_asked(command) && !is_held_back(command) &&
            wait_for(history, command) == CL_SUCCESS) {
            queue_history_complete(history, command);
            progress = PROGRESS_COMPLETE;
        }
        if (progress != PROGRESS_COMPLETE && history->in_order && command->facts.kind != COMMAND_TRANSFER)
            break;
        unfinished += progress != PROGRESS_COMPLETE;
    }
}

/* Twice, because the device may die between the questions to one queue and those to the next. */
void poll_after_error(cl_platform_id platform, atomic_uint *answers)
{
    for (int pass = 0; pass < 2; pass++) {
        EACH_QUEUE_HISTORY (history) {
            if (!history->count || !start_reading(history))
                continue;
            if (history->first && (!platform || history->device->platform == platform))
                question(history, answers);
            stop_reading(history, false);
        }
    }
}
