#include "history/poll.h"

#include "base/process.h"
#include "base/thread.h"
#include "common/clock.h"
#include "history/sparse.h"

enum { STRIDE = 32 };

#define READER_PATIENCE (10 * MILLISECOND)
#define ENQUEUE_PATIENCE (500 * MILLISECOND)

/* Each of the static functions here is entered and left with the lock held, as a reader. */

/* The codes for a wrong argument, but for the one that a dead device gives too. */
static bool is_refusal(cl_int status)
{
    return status <= CL_INVALID_VALUE && status >= CL_MAX_SIZE_RESTRICTION_EXCEEDED &&
           status != CL_INVALID_COMMAND_QUEUE;
}

static enum progress progress_of(const struct traits *traits, cl_int status)
{
    if (status < 0 && (traits->loss_aborts || is_refusal(status)))
        return PROGRESS_REFUSED;
    return status == CL_COMPLETE    ? PROGRESS_COMPLETE
           : status == CL_RUNNING   ? PROGRESS_RUNNING
           : status == CL_SUBMITTED ? PROGRESS_SUBMITTED
           : status == CL_QUEUED    ? PROGRESS_QUEUED
                                    : PROGRESS_FAILED;
}

static enum progress note_answer(struct queue_history *history, struct command *command, cl_int status)
{
    command->status = status;
    command->progress =
        status == CL_INVALID_EVENT ? PROGRESS_UNKNOWN : progress_of(history->device->traits, status);
    /* A command behind a user event that was set to an error fails by the program's wish. */
    if (command->progress >= PROGRESS_FAILED && block_state(command->facts.position.blockers) == CANCELLED) {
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
    thread_state.waiting = true;
    cl_int error = history->driver->clWaitForEvents(1, &event);
    thread_state.waiting = false;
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
    for (bool refused;
         history->in_order && history->device->traits->waits_show_failure && !process_exiting;) {
        struct command *command = history->first;
        for (int i = 0; command && (i < STRIDE || (command->is_sparse && !command->event)); i++)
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
        failed = progress >= PROGRESS_FAILED;
        unfinished += progress != PROGRESS_COMPLETE && command->facts.position.sequence > history->done;
    }
    stop_reading(history, !failed && (eager || !history->first));
    return failed;
}

bool poll_queue(struct queue_history *history)
{
    return poll(history, true);
}

struct device *poll_unconfirmed(void)
{
    struct unconfirmed_queues queues = queue_history_unconfirmed;
    queue_history_unconfirmed = (struct unconfirmed_queues){0};
    for (struct queue_history *history = queues.has_more ? queue_history_list : queues.one; history;
         history = queues.has_more ? history->next : NULL) {
        if (history->unconfirmed && atomic_exchange(&history->unconfirmed, false) && poll_queue(history)) {
            queue_history_unconfirmed = queues;
            return history->device;
        }
    }
    return NULL;
}

bool poll_if_stalled(struct queue_history *history)
{
    lock_take(&history->lock);
    uint64_t oldest = history->first ? history->first->facts.position.sequence : 0;
    bool stalled = oldest && oldest == history->oldest_seen;
    lock_drop(&history->lock);
    if (stalled)
        sparse_add_marker(history);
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

/* False if the command has failed. */
static bool wait_to_end(struct queue_history *history, struct command *command)
{
    bool refused, cancelled = block_state(command->facts.position.blockers) == CANCELLED;
    if (!cancelled && wait_for(history, command) != CL_SUCCESS) {
        command->wait_failed = block_state(command->facts.position.blockers) != CANCELLED;
    } else if (!cancelled && history->device->traits->waits_show_failure) {
        queue_history_complete(history, command);
        return true;
    }
    return !can_be_asked(command) ||
           (ask_status(history, command, &refused) < PROGRESS_FAILED && !command->wait_failed) ||
           command->finished;
}

/* An unknown extension's command has no event, and could be waiting for anything. */
static bool drain(struct queue_history *history, uint64_t through)
{
    for (struct command *command = history->first; command && command->facts.position.sequence <= through;
         command = command->next) {
        if (command->facts.kind == COMMAND_OPAQUE && !command->event)
            break;
        if (can_be_asked(command) && !is_held_back(command) && !wait_to_end(history, command))
            return false;
    }
    return true;
}

bool poll_drain_queue(struct queue_history *history, uint64_t through)
{
    sparse_add_marker(history);
    if (!history->count || !start_reading(history))
        return false;
    bool failed = !drain(history, through < history->newest ? through : history->newest);
    stop_reading(history, !failed);
    return failed;
}

struct device *poll_drain(cl_platform_id platform)
{
    EACH_QUEUE_HISTORY (history) {
        lock_take(&history->lock);
        struct device *device = history->device;
        lock_drop(&history->lock);
        if (device && (!platform || device->platform == platform) && poll_drain_queue(history, UINT64_MAX))
            return device;
    }
    return NULL;
}

/* A launch can kill the device before its own call has returned with the event. */
static void await_event(struct queue_history *history, const struct command *command)
{
    uint64_t deadline = clock_now() + ENQUEUE_PATIENCE;
    while (command->facts.kind != COMMAND_TRANSFER && command->open &&
           condition_wait(&history->changed, &history->lock, deadline))
        continue;
}

/* Where status queries are refused, a wait still succeeds for a command that had finished. It is tried only
 * on a dead device: on a healthy one a command may run for hours. */
static void question(struct queue_history *history, bool in_copy, atomic_uint *answers)
{
    uint64_t newest = history->newest;
    bool worth_waiting = true;
    for (struct command *command = history->first; command && command->facts.position.sequence <= newest;
         command = command->next) {
        if (!in_copy)
            await_event(history, command);
        ++*answers;
        bool refused = false;
        if (can_be_asked(command))
            ask_status(history, command, &refused);
        bool safe =
            refused || (command->progress == PROGRESS_FAILED && history->device->traits->waits_are_exact);
        if (!safe || !worth_waiting || !can_be_asked(command) || is_held_back(command))
            continue;
        command->wait_failed = wait_for(history, command) != CL_SUCCESS;
        if (!command->wait_failed)
            queue_history_complete(history, command);
        else if (history->in_order && command->facts.kind != COMMAND_TRANSFER)
            worth_waiting = false;
    }
}

static void question_all(cl_platform_id platform, bool in_copy, atomic_uint *answers)
{
    EACH_QUEUE_HISTORY (history) {
        if (!history->count || !start_reading(history))
            continue;
        bool is_asked = (!platform || history->device->platform == platform) &&
                        (!in_copy || history->device->traits->answers_in_copy);
        if (is_asked && !in_copy) {
            lock_drop(&history->lock);
            sparse_add_marker(history);
            lock_take(&history->lock);
        }
        if (is_asked)
            question(history, in_copy, answers);
        stop_reading(history, false);
    }
}

/* Twice, because the device may die between the questions to one queue and those to the next. */
void poll_after_error(cl_platform_id platform, atomic_uint *answers)
{
    for (int pass = 0; pass < 2; pass++)
        question_all(platform, false, answers);
}

void poll_after_crash(void)
{
    atomic_uint unused = 0;
    question_all(NULL, true, &unused);
}
