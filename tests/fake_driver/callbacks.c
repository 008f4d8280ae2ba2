#include "callbacks.h"

struct callback {
    cl_event event;
    cl_int trigger;
    void (*function)(cl_event, cl_int, void *);
    void *data;
    struct callback *next;
};

static struct callback *due, **end_of_due = &due;
static pthread_cond_t some_due = PTHREAD_COND_INITIALIZER;

void callbacks_collect(cl_event event, bool all)
{
    struct callback **link = &event->callbacks;
    while (*link) {
        struct callback *callback = *link;
        if (event->status > callback->trigger && !all) {
            link = &callback->next;
            continue;
        }
        *link = callback->next;
        callback->next = NULL;
        *end_of_due = callback;
        end_of_due = &callback->next;
        pthread_cond_signal(&some_due);
    }
}

void callbacks_set_status(cl_event event, cl_int status)
{
    event->status = status;
    callbacks_collect(event, false);
}

static void *run(void *unused)
{
    for (;;) {
        pthread_mutex_lock(&state_lock);
        while (!due)
            pthread_cond_wait(&some_due, &state_lock);
        struct callback *callback = due;
        due = callback->next;
        if (!due)
            end_of_due = &due;
        /* On NVIDIA a command that died with the device has no error status, so it passes for complete. */
        cl_int status = callback->event->status < 0 ? callback->event->status : callback->trigger;
        pthread_mutex_unlock(&state_lock);

        callback->function(callback->event, status, callback->data);
        object_drop(callback->event);
        free(callback);
    }
    return unused;
}

void callbacks_add(cl_event event, cl_int trigger, void (*function)(cl_event, cl_int, void *), void *data)
{
    struct callback callback = {event, trigger, function, data, event->callbacks};
    event->callbacks = duplicate(&callback, sizeof callback);
    object_hold(event);
}

void callbacks_start(void)
{
    start_thread(run);
}
