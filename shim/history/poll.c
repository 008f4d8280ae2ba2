#include "history/poll.h"

#include "base/clock.h"
#include "base/process.h"
#include "history/marks.h"

enum { STRIDE = 32, READER_PATIENCE = 100, ENQUEUE_PATIENCE_MS = 500 };

/* Each of the static functions here is entered and left with the lock held, as a reader. */

static enum progress progress_of(cl_int status)
{
    return status == CL_COMPLETE    ? PROGRESS_COMPLETE
           : status == CL_RUNNING   ? PROGRESS_RUNNING
           : status == CL_SUBMITTED ? PROGRESS_SUBMITTED
           : status == CL_QUEUED    ? PROGRESS_QUEUED
                                    : PROGRESS_FAILED;
}

static enum progress note_answer(struct timeline *timeline, struct command *command, cl_int status)
{
    command->status = status;
    command->progress = status == CL_INVALID_EVENT ? PROGRESS_UNKNOWN : progress_of(status);
    /* A command behind a user event that was set to an error fails by the program's wish. */
    if (command->progress == PROGRESS_FAILED && gate_state(command->facts.ticket.gate) == GATE_CANCELLED) {
        timeline_finish(timeline, command);
        return PROGRESS_COMPLETE;
    }
    if (command->progress == PROGRESS_COMPLETE)
        timeline_complete(timeline, command);
    return command->progress;
}

/* Once its device is dead, NVIDIA fails this query for every event, finished or not. */
static enum progress ask_status(struct timeline *timeline, struct command *command, bool *refused)
{
    cl_event event = command->event;
    cl_int status = CL_QUEUED;
    lock_drop(&timeline->lock);
    cl_int error = timeline->driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                                    &status, NULL);
    lock_take(&timeline->lock);
    *refused = error != CL_SUCCESS && error != CL_INVALID_EVENT && error != CL_OUT_OF_HOST_MEMORY;
    if (*refused) {
        command->status = error;
        return command->progress = PROGRESS_FAILED;
    }
    return error ? PROGRESS_UNKNOWN : note_answer(timeline, command, status);
}

static cl_int wait_for(struct timeline *timeline, const struct command *command)
{
    cl_event event = command->event;
    lock_drop(&timeline->lock);
    cl_int error = timeline->driver->clWaitForEvents(1, &event);
    lock_take(&timeline->lock);
    return error;
}

static bool can_be_asked(const struct command *command)
{
    return command->event && !command->finished;
}

static bool is_held_back(const struct command *command)
{
    enum gate_state state = gate_state(command->facts.ticket.gate);
    return state == GATE_CLOSED || state == GATE_UNSURE;
}

static bool start_reading(struct timeline *timeline)
{
    if (!timeline->in_use || timeline->dead)
        return false;
    lock_take(&timeline->lock);
    timeline->readers++;
    return true;
}

static void stop_reading(struct timeline *timeline, bool sweep)
{
    timeline->readers--;
    if (sweep)
        timeline_unlock_and_sweep(timeline);
    else
        lock_drop(&timeline->lock);
}

/* On an in-order queue one answer settles all the commands before it. */
static void skip_ahead(struct timeline *timeline, uint64_t newest)
{
    for (bool refused; timeline->in_order && !process_exiting;) {
        struct command *command = timeline->first;
        for (int i = 0; command && i < STRIDE; i++)
            command = command->next;
        if (!command || command->facts.ticket.sequence > newest || !can_be_asked(command) ||
            ask_status(timeline, command, &refused) != PROGRESS_COMPLETE)
            return;
    }
}

static bool poll(struct timeline *timeline, bool eager)
{
    if (!start_reading(timeline))
        return false;
    uint64_t newest = timeline->newest;
    bool failed = false, refused;
    unsigned unfinished = 0, enough = timeline->in_order ? 1 : STRIDE;
    skip_ahead(timeline, newest);
    for (struct command *command = timeline->first;
         command && command->facts.ticket.sequence <= newest && !failed && unfinished < enough;
         command = command->next) {
        if (!can_be_asked(command))
            continue;
        enum progress progress = ask_status(timeline, command, &refused);
        failed = progress == PROGRESS_FAILED;
        unfinished += progress != PROGRESS_COMPLETE;
    }
    stop_reading(timeline, !failed && (eager || !timeline->first));
    return failed;
}

bool poll_timeline(struct timeline *timeline)
{
    return poll(timeline, true);
}

bool poll_if_stalled(struct timeline *timeline)
{
    lock_take(&timeline->lock);
    uint64_t oldest = timeline->first ? timeline->first->facts.ticket.sequence : 0;
    bool stalled = oldest && oldest == timeline->oldest_seen;
    lock_drop(&timeline->lock);
    bool failed = stalled && poll(timeline, false);
    lock_take(&timeline->lock);
    timeline->oldest_seen = timeline->first ? timeline->first->facts.ticket.sequence : 0;
    lock_drop(&timeline->lock);
    return failed;
}

static bool belongs_to(struct timeline *timeline, const struct context *context, bool *being_read)
{
    if (!timeline->in_use)
        return false;
    lock_take(&timeline->lock);
    bool belongs = timeline->context_number == context->object.number && !timeline->dead;
    *being_read = timeline->readers;
    lock_drop(&timeline->lock);
    return belongs;
}

void poll_context(const struct context *context)
{
    EACH_TIMELINE (timeline) {
        bool being_read;
        if (!belongs_to(timeline, context, &being_read) || poll_timeline(timeline))
            continue;
        /* The last reader lets the events go, and the monitor is one for microseconds. */
        for (int i = 0; i < READER_PATIENCE && belongs_to(timeline, context, &being_read) && being_read; i++)
            clock_sleep(MILLISECOND / 10);
    }
}

/* An unknown extension's command has no event, and could be waiting for anything. */
static bool drain(struct timeline *timeline)
{
    for (struct command *command = timeline->first; command; command = command->next) {
        if (command->facts.kind == COMMAND_OPAQUE && !command->event)
            break;
        if (!can_be_asked(command) || is_held_back(command))
            continue;
        bool refused;
        if (gate_state(command->facts.ticket.gate) != GATE_CANCELLED &&
            wait_for(timeline, command) == CL_SUCCESS)
            timeline_complete(timeline, command);
        else if (can_be_asked(command) && ask_status(timeline, command, &refused) == PROGRESS_FAILED)
            return false;
    }
    return true;
}

struct device *poll_drain(void)
{
    EACH_TIMELINE (timeline) {
        if (!timeline->count || !start_reading(timeline))
            continue;
        struct device *failed = drain(timeline) ? NULL : timeline->device;
        stop_reading(timeline, !failed);
        if (failed)
            return failed;
    }
    return NULL;
}

/* A launch can kill the device before its own call has returned with the event. On a CPU the questions come
 * from a copy of the crashed process, where it never will. */
static void await_event(struct timeline *timeline, const struct command *command)
{
    bool worthwhile = command->facts.kind != COMMAND_TRANSFER && !timeline->device->is_cpu;
    for (int waited = 0; worthwhile && command->open && waited < ENQUEUE_PATIENCE_MS; waited++) {
        lock_drop(&timeline->lock);
        clock_sleep(MILLISECOND);
        lock_take(&timeline->lock);
    }
}

/* Waits, oldest first, stay truthful where status queries are refused. Only then is it safe to wait:
 * on a healthy device a command may run for hours. */
static void question(struct timeline *timeline, atomic_uint *answers)
{
    unsigned unfinished = 0;
    marks_collect(timeline);
    for (struct command *command = timeline->first; command && unfinished < STRIDE; command = command->next) {
        await_event(timeline, command);
        ++*answers;
        if (!can_be_asked(command))
            continue;
        bool refused;
        enum progress progress = ask_status(timeline, command, &refused);
        if (refused && can_be_asked(command) && !is_held_back(command) &&
            wait_for(timeline, command) == CL_SUCCESS) {
            timeline_complete(timeline, command);
            progress = PROGRESS_COMPLETE;
        }
        if (progress != PROGRESS_COMPLETE && timeline->in_order && command->facts.kind != COMMAND_TRANSFER)
            break;
        unfinished += progress != PROGRESS_COMPLETE;
    }
}

/* Twice, because the device may die between the questions to one queue and those to the next. */
void poll_inquest(cl_platform_id platform, atomic_uint *answers)
{
    for (int pass = 0; pass < 2; pass++) {
        EACH_TIMELINE (timeline) {
            if (!timeline->count || !start_reading(timeline))
                continue;
            if (timeline->first && (!platform || timeline->device->platform == platform))
                question(timeline, answers);
            stop_reading(timeline, false);
        }
    }
}
