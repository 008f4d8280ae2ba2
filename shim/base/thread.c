#include "base/thread.h"

#include "common/heap.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

THREAD_LOCAL struct thread_state thread_state;

struct job {
    const char *name;
    void (*body)(void *);
    void *argument;
};

static void *run_job(void *argument)
{
    struct job job = *(struct job *)argument;
    heap_free(argument);
    thread_state.activity = ACTIVITY_OWN;
    pthread_setname_np(pthread_self(), job.name);
    job.body(job.argument);
    return NULL;
}

bool thread_start(const char *name, void (*body)(void *), void *argument)
{
    struct job *job = heap_alloc(sizeof *job);
    if (!job)
        return false;
    *job = (struct job){name, body, argument};

    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, run_job, job) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    else
        heap_free(job);
    return started;
}
