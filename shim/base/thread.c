#include "base/thread.h"

#include "base/heap.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

THREAD_LOCAL struct thread_state thread_state;
THREAD_LOCAL unsigned thread_cached_number;

struct errand {
    const char *name;
    void (*body)(void *);
    void *argument;
};

unsigned thread_assign_number(void)
{
    static atomic_uint last;
    thread_cached_number = atomic_fetch_add(&last, 1) + 1;
    return thread_cached_number;
}

static void *run_errand(void *argument)
{
    struct errand errand = *(struct errand *)argument;
    heap_free(argument);
    thread_state.activity = ACTIVITY_OWN;
    pthread_setname_np(pthread_self(), errand.name);
    errand.body(errand.argument);
    return NULL;
}

bool thread_start(const char *name, void (*body)(void *), void *argument)
{
    struct errand *errand = heap_alloc(sizeof *errand);
    if (!errand)
        return false;
    *errand = (struct errand){name, body, argument};

    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, run_errand, errand) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    else
        heap_free(errand);
    return started;
}
