#include "engine.h"

#include "callbacks.h"

#include <time.h>
#include <unistd.h>

#define WATCHDOG_PERIOD_NS 20000000

struct engine engine = {.progress = PTHREAD_COND_INITIALIZER};
static pthread_cond_t work = PTHREAD_COND_INITIALIZER;
static atomic_bool hung;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static bool is_launch(cl_event command)
{
    return command->type == CL_COMMAND_NDRANGE_KERNEL || command->type == CL_COMMAND_TASK;
}

static bool in_order(cl_command_queue queue)
{
    return !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void die(void)
{
    engine.dead = true;
    /* Newest first, as NVIDIA's callbacks do not keep the order of the commands either. */
    for (cl_command_queue queue = engine.queues; queue; queue = queue->next)
        for (cl_event command = queue->newest; command; command = command->older)
            callbacks_collect(command, true);
    pthread_cond_broadcast(&engine.progress);
}

void engine_kill(void *address)
{
    pthread_mutex_lock(&state_lock);
    die();
    pthread_mutex_unlock(&state_lock);
}

void engine_enter(void)
{
    while (hung)
        pause();
}

cl_int engine_report_death(cl_int code)
{
    if (gettid() == getpid())
        hung = settings.hang_when_dead;
    return refuse(code);
}

void engine_set_status(cl_event event, cl_int status)
{
    if (engine.dead)
        return;
    event->status = status;
    callbacks_collect(event, false);
    if (status <= CL_COMPLETE) {
        pthread_cond_broadcast(&engine.progress);
        pthread_cond_signal(&work);
    }
}

/* A launch counts as running only from here, so the time that PoCL takes to compile it is left out. */
static void on_inner_status(cl_event inner, cl_int status, void *data)
{
    (void)inner;
    cl_event command = data;
    pthread_mutex_lock(&state_lock);
    if (status == CL_RUNNING) {
        command->running_since = now();
        engine_set_status(command, CL_RUNNING);
    } else {
        command->inner_done = true;
        pthread_cond_signal(&work);
    }
    pthread_mutex_unlock(&state_lock);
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
    static cl_ulong commands, launches;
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
    command->sequence = ++commands;
    command->lethal = is_launch(command) && ++launches == settings.kill_at_launch;
    cl_command_queue queue = command->queue;
    command->older = queue->newest;
    *(queue->newest ? &queue->newest->newer : &queue->oldest) = command;
    queue->newest = command;
    if (!command->older || !in_order(queue))
        pthread_cond_signal(&work);
    pthread_mutex_unlock(&state_lock);
}

/* CL_QUEUED while command has to wait, CL_COMPLETE once it may run, and an error if it never may. */
static cl_int status_of_waits(cl_event command)
{
    if (!command->inner && command->wait_count == 0 && command->older)
        return CL_QUEUED;
    cl_int status = CL_COMPLETE;
    for (cl_uint i = 0; i < command->wait_count; i++) {
        if (((cl_event)command->held[i])->status < 0)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        if (((cl_event)command->held[i])->status > CL_COMPLETE)
            status = CL_QUEUED;
    }
    return status;
}

static bool is_overdue(cl_event command)
{
    return settings.time_limit > 0 && is_launch(command) && command->status == CL_RUNNING &&
           !command->inner_done && now() - command->running_since > settings.time_limit;
}

static cl_event next_to_attend(void)
{
    cl_event oldest = NULL;
    for (cl_command_queue queue = engine.queues; queue && !engine.dead; queue = queue->next) {
        for (cl_event command = queue->oldest; command; command = command->newer) {
            bool due = command->status == CL_QUEUED ? status_of_waits(command) != CL_QUEUED
                                                    : command->inner_done || is_overdue(command);
            if (due && (!oldest || command->sequence < oldest->sequence))
                oldest = command;
            /* Out of order, too, NVIDIA passes only those commands that are waiting for an event. */
            if (due || in_order(queue) || command->status != CL_QUEUED || command->type == CL_COMMAND_BARRIER)
                break;
        }
    }
    return oldest;
}

static void open_gate(cl_event command)
{
    engine_set_status(command, CL_SUBMITTED);
    pthread_mutex_unlock(&state_lock);
    pocl.clSetUserEventStatus(command->gate, CL_COMPLETE);
    pocl.clReleaseEvent(command->gate);
    pthread_mutex_lock(&state_lock);
}

/* A command that failed stays behind its gate in PoCL for good. */
static void finish(cl_event command, cl_int status)
{
    pthread_mutex_unlock(&state_lock);
    for (int i = 0; command->inner_done && i < PROFILING_TIMES; i++)
        pocl.clGetEventProfilingInfo(command->inner, CL_PROFILING_COMMAND_QUEUED + i, sizeof(cl_ulong),
                                     &command->times[i], NULL);
    if (command->inner_done)
        pocl.clReleaseEvent(command->inner);
    command_drop_held(command);
    pthread_mutex_lock(&state_lock);
    if (engine.dead)
        return;

    cl_command_queue queue = command->queue;
    *(command->older ? &command->older->newer : &queue->oldest) = command->newer;
    *(command->newer ? &command->newer->older : &queue->newest) = command->older;
    engine_set_status(command, status);
    pthread_mutex_unlock(&state_lock);
    object_drop(command);
    pthread_mutex_lock(&state_lock);
}

static void attend(cl_event command)
{
    cl_int waits = status_of_waits(command);
    if (waits < 0 || command->inner_done || !command->inner)
        finish(command, waits);
    else if (command->lethal || is_overdue(command))
        die();
    else
        open_gate(command);
}

static void wait_for_work(void)
{
    if (settings.time_limit == 0) {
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

static void *run(void *unused)
{
    pthread_mutex_lock(&state_lock);
    while (!engine.dead) {
        cl_event command = next_to_attend();
        if (command)
            attend(command);
        else
            wait_for_work();
    }
    pthread_mutex_unlock(&state_lock);
    return unused;
}

void engine_start(void)
{
    start_thread(run);
    callbacks_start();
}
