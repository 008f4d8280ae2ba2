#include "engine.h"

#include "callbacks.h"
#include "loss.h"
#include "schedule.h"

#include <time.h>
#include <unistd.h>

#define WATCHDOG_PERIOD_NS 20000000

struct engine engine;
/* The first wakes the engine's thread, and the second the threads that wait for commands. */
static pthread_cond_t work = PTHREAD_COND_INITIALIZER, progress = PTHREAD_COND_INITIALIZER;
static atomic_bool hung;
static cl_ulong commands, launches, host_calls;

static void wake_engine(void)
{
    pthread_cond_signal(&work);
    /* With a seed the waiting threads do the engine's work. */
    if (settings.seed)
        pthread_cond_broadcast(&progress);
}

static void die(void *address, bool timed_out)
{
    if (!atomic_exchange(&engine.dead, true))
        loss_begin(engine.queues, address, timed_out);
    pthread_cond_broadcast(&progress);
}

void engine_kill(void *address)
{
    pthread_mutex_lock(&state_lock);
    die(address, false);
    pthread_mutex_unlock(&state_lock);
}

cl_int engine_report_death(cl_int code)
{
    if (gettid() == getpid())
        hung = settings.hang_when_dead;
    return refuse(code);
}

void engine_set_status(cl_event event, cl_int status)
{
    if (engine.dead && (event->queue || personality.loss == LOSS_ERRORS))
        return;
    callbacks_set_status(event, status);
    if (status <= CL_COMPLETE) {
        pthread_cond_broadcast(&progress);
        pthread_cond_signal(&work);
    }
}

static void note_running(cl_event command)
{
    command->running_since = now();
    if (personality.shows_running)
        engine_set_status(command, CL_RUNNING);
}

/* A launch counts as running only from here, so the time that PoCL takes to compile it is left out. */
static void on_inner_status(cl_event inner, cl_int status, void *data)
{
    cl_event command = data;
    pthread_mutex_lock(&state_lock);
    if (status == CL_RUNNING) {
        note_running(command);
    } else {
        command->inner_done = true;
        wake_engine();
    }
    pthread_mutex_unlock(&state_lock);
}

static bool has_batches(cl_command_queue queue)
{
    return personality.has_batches && command_queue_in_order(queue);
}

static void append(cl_event command)
{
    cl_command_queue queue = command->queue;
    command->sequence = ++commands;
    command->older = queue->newest;
    *(queue->newest ? &queue->newest->newer : &queue->oldest) = command;
    queue->newest = command;
    if (!command->older || !command_queue_in_order(queue))
        wake_engine();
}

/* A marker of the driver's own ends the batch. When the device reaches it, the batch's statuses change. */
static void end_batch(cl_command_queue queue)
{
    if (!has_batches(queue) || (queue->newest ? queue->newest->ends_batch : !queue->first_finished))
        return;
    cl_event marker = command_create(queue, CL_COMMAND_MARKER, CL_QUEUED);
    marker->base.references = 0;
    marker->ends_batch = true;
    append(marker);
}

static bool is_foreign(cl_event wait, cl_event command)
{
    return wait->queue != command->queue && wait->status > CL_COMPLETE;
}

/* The driver submits a command at once unless it, or one before it, waits for a user event. */
static void note_submitted(cl_event command)
{
    bool blocked = command->older && command->older->status == CL_QUEUED && !command->older->ends_batch;
    for (cl_uint i = 0; i < command->wait_count; i++) {
        cl_event wait = command->held[i];
        blocked |= wait->queue ? wait->status == CL_QUEUED : wait->status > CL_COMPLETE;
    }
    if (!blocked && !personality.shows_running && command->status == CL_QUEUED)
        callbacks_set_status(command, CL_SUBMITTED);
}

static void flush_awaited_queues(cl_event command)
{
    for (cl_uint i = 0; i < command->wait_count; i++)
        if (is_foreign(command->held[i], command))
            engine_flush_for(command->held[i]);
}

void engine_flush(cl_command_queue queue)
{
    end_batch(queue);
    if (!personality.needs_flush)
        return;
    cl_event first = NULL;
    for (cl_event command = queue->newest; command && command->sequence > queue->flushed;
         command = command->older)
        first = command;
    queue->flushed = commands;
    for (cl_event command = first; command; command = command->newer) {
        flush_awaited_queues(command);
        note_submitted(command);
    }
    if (engine.dead)
        loss_flush(queue);
    wake_engine();
}

void engine_flush_for(cl_event event)
{
    if (!event->queue || event->status <= CL_COMPLETE)
        return;
    if (personality.needs_flush ? event->sequence > event->queue->flushed : !event->has_flushed)
        engine_flush(event->queue);
    event->has_flushed = true;
}

static void run_at_once(cl_event command)
{
    if (command->work.faults)
        engine.dead = true;
    if (engine.dead)
        return;
    command_do_work(command);
    atomic_store_explicit(&command->status, CL_COMPLETE, memory_order_release);
}

void engine_submit(cl_event command)
{
    if (personality.immediate) {
        run_at_once(command);
        return;
    }
    object_hold(command);
    if (command->inner) {
        pocl.clSetEventCallback(command->inner, CL_RUNNING, on_inner_status, command);
        pocl.clSetEventCallback(command->inner, CL_COMPLETE, on_inner_status, command);
    }
    pthread_mutex_lock(&state_lock);
    if (command_is_launch(command) && ++launches == settings.kill_at_launch)
        command->work = (struct work){.faults = true};
    /* The commands so far must be able to complete while this one waits for something else. */
    for (cl_uint i = 0; i < command->wait_count; i++)
        if (is_foreign(command->held[i], command))
            end_batch(command->queue);
    append(command);
    if (!personality.needs_flush) {
        flush_awaited_queues(command);
        note_submitted(command);
    }
    pthread_mutex_unlock(&state_lock);
}

static void record_times(cl_event command)
{
    for (int i = 0; i < PROFILING_TIMES; i++) {
        cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED + i;
        if (command->inner_done)
            pocl.clGetEventProfilingInfo(command->inner, name, sizeof(cl_ulong), &command->times[i], NULL);
        else if (command->running_since > 0)
            command->times[i] =
                (cl_ulong)(1e9 * (name < CL_PROFILING_COMMAND_END ? command->running_since : now()));
    }
}

/* Lets the program see that command has ended, with the rest of its batch if it ends one. */
static void publish(cl_event command, cl_int status)
{
    cl_command_queue queue = command->queue;
    cl_event first = command;
    if (command->ends_batch && queue->first_finished) {
        first = queue->first_finished;
        queue->last_finished->newer = command;
        queue->first_finished = NULL;
    }
    for (cl_event each = first; each; each = each->newer)
        engine_set_status(each, each == command ? status : CL_COMPLETE);
    pthread_mutex_unlock(&state_lock);
    while (first) {
        cl_event next = first->newer;
        object_drop(first);
        first = next;
    }
    pthread_mutex_lock(&state_lock);
}

/* A command that failed stays behind its gate in PoCL for good. */
static void finish(cl_event command, cl_int status)
{
    command->phase = PHASE_ENDING;
    pthread_mutex_unlock(&state_lock);
    if (status == CL_COMPLETE && !command->inner)
        command_do_work(command);
    record_times(command);
    if (command->inner_done)
        pocl.clReleaseEvent(command->inner);
    command_drop_held(command);
    pthread_mutex_lock(&state_lock);
    if (engine.dead)
        return;

    cl_command_queue queue = command->queue;
    *(command->older ? &command->older->newer : &queue->oldest) = command->newer;
    *(command->newer ? &command->newer->older : &queue->newest) = command->older;
    command->newer = NULL;
    command->phase = PHASE_FINISHED;
    if (status < 0 && personality.failures_spread)
        queue->error = status;
    if (status == CL_COMPLETE && has_batches(queue) && !command->ends_batch) {
        *(queue->first_finished ? &queue->last_finished->newer : &queue->first_finished) = command;
        queue->last_finished = command;
        wake_engine();
    } else {
        publish(command, status);
    }
}

static void start(cl_event command)
{
    cl_int waits = schedule_status_of_waits(command);
    if (waits < 0 || command->late_refusal || command_only_orders(command)) {
        finish(command, waits < 0 ? waits : command->late_refusal);
        return;
    }
    command->phase = PHASE_RUNNING;
    engine_set_status(command, CL_SUBMITTED);
    if (!command->inner) {
        note_running(command);
    } else if (command->work.faults) {
        die(NULL, false);
    } else {
        cl_event gate = command->gate;
        pthread_mutex_unlock(&state_lock);
        pocl.clSetUserEventStatus(gate, CL_COMPLETE);
        pocl.clReleaseEvent(gate);
        pthread_mutex_lock(&state_lock);
    }
}

/* Starts or ends one command, if any can. */
static bool step(void)
{
    cl_event command = engine.dead ? NULL : schedule_next(engine.queues);
    if (!command)
        return false;
    if (command->phase == PHASE_WAITING)
        start(command);
    else if (command->work.faults)
        die(command->work.to, false);
    else if (command->inner && !command->inner_done)
        die(NULL, true);
    else
        finish(command, CL_COMPLETE);
    return true;
}

void engine_await_progress(void)
{
    if (!settings.seed || !step())
        pthread_cond_wait(&progress, &state_lock);
}

/* The seed also sets how fast the device is, from far slower than the host to far faster. */
static void advance_with_host(void)
{
    static const unsigned most_steps[] = {0, 1, 3, 16};
    pthread_mutex_lock(&state_lock);
    host_calls++;
    unsigned steps = schedule_draw(most_steps[settings.seed % 4] + 1) + (schedule_draw(8) == 0);
    while (steps > 0 && step())
        steps--;
    pthread_mutex_unlock(&state_lock);
}

void engine_enter(void)
{
    while (hung)
        pause();
    if (settings.seed)
        advance_with_host();
}

static void wait_for_work(void)
{
    if (settings.time_limit == 0 && !settings.seed) {
        pthread_cond_wait(&work, &state_lock);
        return;
    }
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += WATCHDOG_PERIOD_NS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_timedwait(&work, &state_lock, &until);
}

/* With a seed the host's calls move the device, so that a run can be repeated. This thread then takes over
 * only while the host makes none. */
static bool host_is_away(void)
{
    static cl_ulong calls_seen;
    static double since;
    if (since == 0 || host_calls != calls_seen)
        since = now();
    calls_seen = host_calls;
    return now() - since >= WATCHDOG_PERIOD_NS * 1e-9;
}

static void *run(void *unused)
{
    pthread_mutex_lock(&state_lock);
    while (!engine.dead)
        if ((settings.seed && !host_is_away()) || !step())
            wait_for_work();
    pthread_mutex_unlock(&state_lock);
    return unused;
}

void engine_start(void)
{
    loss_start();
    start_thread(run);
    callbacks_start();
}
