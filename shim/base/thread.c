#include "base/thread.h"

#include "common/clock.h"
#include "common/heap.h"
#include "common/lock.h"

#include <pthread.h>
#include <signal.h>

THREAD_LOCAL struct thread_state thread_state;

struct start {
    const char *name;
    void (*body)(void *);
    void *argument;
};

static void *run_body(void *argument)
{
    struct start start = *(struct start *)argument;
    heap_free(argument);
    thread_state.activity = ACTIVITY_OWN;
    pthread_setname_np(pthread_self(), start.name);
    start.body(start.argument);
    return NULL;
}

bool thread_start(const char *name, void (*body)(void *), void *argument)
{
    struct start *start = heap_alloc(sizeof *start);
    if (!start)
        return false;
    *start = (struct start){name, body, argument};

    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, run_body, start) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    else
        heap_free(start);
    return started;
}

/* Shared with a thread that may outlast the wait, so the last of the two to leave frees it. */
struct running_job {
    thread_job job;
    void *argument;
    atomic_uint progress;
    struct lock lock;
    struct condition ended;
    bool other_has_left;
};

/* The caller holds the lock. */
static void leave_job(struct running_job *running)
{
    bool last = running->other_has_left;
    running->other_has_left = true;
    condition_signal(&running->ended);
    lock_drop(&running->lock);
    if (last)
        heap_free(running);
}

static void run_job(void *argument)
{
    struct running_job *running = argument;
    running->job(running->argument, &running->progress);
    lock_take(&running->lock);
    leave_job(running);
}

bool thread_run_job(const char *name, thread_job job, void *argument, uint64_t patience)
{
    struct running_job *running = heap_alloc(sizeof *running);
    if (running)
        *running = (struct running_job){job, argument};
    if (!running || !thread_start(name, run_job, running)) {
        heap_free(running);
        atomic_uint progress = 0;
        job(argument, &progress);
        return true;
    }
    lock_take(&running->lock);
    unsigned seen = 0;
    for (uint64_t deadline = clock_now() + patience; !running->other_has_left;) {
        /* Progress is not signalled, so it is looked at a few times before the deadline. */
        uint64_t now = clock_now(), next_look = now + patience / 8;
        if (seen != running->progress)
            deadline = now + patience;
        seen = running->progress;
        if (now >= deadline)
            break;
        condition_wait(&running->ended, &running->lock, next_look < deadline ? next_look : deadline);
    }
    bool ended = running->other_has_left;
    leave_job(running);
    return ended;
}
