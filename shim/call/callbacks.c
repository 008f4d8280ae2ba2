#include "call/callbacks.h"

#include "blame/current_call.h"
#include "call/forward.h"
#include "common/hash_map.h"
#include "common/heap.h"

#include <errno.h>

enum { MOST_LASTING = 16384 };

void (*callbacks_tell)(struct object *object, enum news news);

struct callback {
    void *function, *data;
    bool once;
    struct object *held; /* an event stays valid inside its callback, even after its last release */
};

struct running_callback {
    struct callback callback;
    struct outer_state outer;
};

/* The closure is freed first, in case the callback never returns. */
static struct running_callback enter(struct callback *callback)
{
    struct running_callback running = {*callback};
    if (callback->once)
        heap_free(callback);
    running.outer = current_call_enter((struct thread_state){ACTIVITY_PROGRAM, .in_callback = true},
                                       (struct current_call){0});
    return running;
}

static void leave(struct running_callback *running)
{
    thread_state.activity = ACTIVITY_OWN;
    if (running->callback.held)
        object_unhold(running->callback.held);
    current_call_leave(running->outer);
}

static void tell(struct object *object, enum news news)
{
    int error_number = errno;
    thread_state.activity = ACTIVITY_OWN;
    callbacks_tell(object, news);
    thread_state.activity = ACTIVITY_PROGRAM;
    errno = error_number;
}

static void on_event(cl_event event, cl_int status, void *closure)
{
    struct running_callback running = enter(closure);
    if (status <= CL_RUNNING)
        tell(running.callback.held, observer_news_of(status));
    ((event_notify_fn)running.callback.function)(event, status, running.callback.data);
    leave(&running);
}

/* Destructors and build notifications all take a handle. */
static void on_handle(void *handle, void *closure)
{
    struct running_callback running = enter(closure);
    if (running.callback.once)
        tell(NULL, NEWS_FINISHED);
    ((void (*)(void *, void *))running.callback.function)(handle, running.callback.data);
    leave(&running);
}

static void on_svm_free(cl_command_queue queue, cl_uint count, void **pointers, void *closure)
{
    struct running_callback running = enter(closure);
    tell(NULL, NEWS_FINISHED);
    ((svm_free_fn)running.callback.function)(queue, count, pointers, running.callback.data);
    leave(&running);
}

/* What the driver has to say about clblame's private calls is none of the program's business. */
static void on_context_error(const char *message, const void *details, size_t size, void *closure)
{
    if (thread_state.activity == ACTIVITY_OWN)
        return;
    struct running_callback running = enter(closure);
    ((context_notify_fn)running.callback.function)(message, details, size, running.callback.data);
    leave(&running);
}

/* For a callback that may come any number of times. */
static struct callback *lasting(struct callback wanted)
{
    static struct hash_map kept;
    static atomic_uint count;
    uint64_t key = hash_mix(hash_mix(0, (uintptr_t)wanted.function), (uintptr_t)wanted.data) | 1;
    struct callback *callback = hash_map_get(&kept, key);
    if (callback)
        return callback->function == wanted.function && callback->data == wanted.data ? callback : NULL;
    if (count >= MOST_LASTING || !(callback = heap_alloc(sizeof *callback)))
        return NULL;
    count++;
    *callback = wanted;
    hash_map_put(&kept, key, callback);
    return callback;
}

static void *wrapper_for(const struct call *call)
{
    return call->flags & MAKES_CONTEXT  ? (void *)on_context_error
           : call_has(call, ROLE_EVENT) ? (void *)on_event
           : call_has(call, ROLE_QUEUE) ? (void *)on_svm_free
                                        : (void *)on_handle;
}

bool callbacks_forward(struct call *call)
{
    struct callback wanted = {call_pointer(call, ROLE_NOTIFY), call_pointer(call, ROLE_USER_DATA)};
    if (!wanted.function)
        return forward_call(call);
    wanted.once = !(call->flags & (MAKES_CONTEXT | BUILDS | COMPILES | LINKS));
    struct callback *callback = wanted.once ? heap_alloc(sizeof *callback) : lasting(wanted);
    if (!callback) {
        /* Its calls may then be taken for the driver's, and a retain among them missed. */
        object_unseen_calls = true;
        return forward_call(call);
    }
    if (wanted.once) {
        wanted.held = call_object(call, ROLE_EVENT);
        *callback = wanted;
    }
    if (wanted.held)
        object_hold(wanted.held);
    call_swap(call, ROLE_NOTIFY, wrapper_for(call));
    call_swap(call, ROLE_USER_DATA, callback);
    bool accepted = forward_call(call);
    call_swap(call, ROLE_NOTIFY, wanted.function);
    call_swap(call, ROLE_USER_DATA, wanted.data);
    if (!accepted && wanted.held)
        object_unhold(wanted.held);
    if (!accepted && wanted.once)
        heap_free(callback);
    return accepted;
}
