#include "call/callbacks.h"

#include "common/hash_map.h"
#include "common/heap.h"

enum { MOST_LASTING = 16384 };

struct callback {
    void *function, *data;
    bool once;
    struct object *held; /* an event stays valid inside its callback, even after its last release */
};

struct visit {
    struct callback callback;
    struct thread_state outer;
};

/* The closure is freed first, in case the callback never returns. */
static struct visit enter(struct callback *callback)
{
    struct visit visit = {*callback, thread_state};
    if (callback->once)
        heap_free(callback);
    thread_state = (struct thread_state){ACTIVITY_PROGRAM, .in_callback = true};
    return visit;
}

static void leave(struct visit *visit)
{
    thread_state.activity = ACTIVITY_OWN;
    if (visit->callback.held)
        object_unhold(visit->callback.held);
    thread_state = visit->outer;
}

static void on_event(cl_event event, cl_int status, void *closure)
{
    struct visit visit = enter(closure);
    ((event_notify_fn)visit.callback.function)(event, status, visit.callback.data);
    leave(&visit);
}

/* Destructors and build notifications all take a handle. */
static void on_handle(void *handle, void *closure)
{
    struct visit visit = enter(closure);
    ((void (*)(void *, void *))visit.callback.function)(handle, visit.callback.data);
    leave(&visit);
}

static void on_svm_free(cl_command_queue queue, cl_uint count, void **pointers, void *closure)
{
    struct visit visit = enter(closure);
    ((svm_free_fn)visit.callback.function)(queue, count, pointers, visit.callback.data);
    leave(&visit);
}

/* What the driver has to say about clblame's private calls is none of the program's business. */
static void on_context_error(const char *message, const void *details, size_t size, void *closure)
{
    if (thread_state.activity == ACTIVITY_OWN)
        return;
    struct visit visit = enter(closure);
    ((context_notify_fn)visit.callback.function)(message, details, size, visit.callback.data);
    leave(&visit);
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

static void *wrapper_for(enum function_id id, bool *once)
{
    bool creates_context = id == FN_clCreateContext || id == FN_clCreateContextFromType;
    *once =
        !creates_context && id != FN_clBuildProgram && id != FN_clCompileProgram && id != FN_clLinkProgram;
    return creates_context               ? (void *)on_context_error
           : id == FN_clSetEventCallback ? (void *)on_event
           : id == FN_clEnqueueSVMFree   ? (void *)on_svm_free
                                         : (void *)on_handle;
}

bool callbacks_forward(struct call *call)
{
    struct callback wanted = {call_pointer(call, ROLE_NOTIFY), call_pointer(call, ROLE_USER_DATA)};
    if (!wanted.function)
        return call_forward(call);
    void *wrapper = wrapper_for(call->id, &wanted.once);
    struct callback *callback = wanted.once ? heap_alloc(sizeof *callback) : lasting(wanted);
    if (!callback) {
        /* Its calls may then be taken for the driver's, and a retain among them missed. */
        object_unseen_calls = true;
        return call_forward(call);
    }
    if (wanted.once) {
        wanted.held = call_object(call, ROLE_EVENT);
        *callback = wanted;
    }
    if (wanted.held)
        object_hold(wanted.held);
    call_swap(call, ROLE_NOTIFY, wrapper);
    call_swap(call, ROLE_USER_DATA, callback);
    bool accepted = call_forward(call);
    call_swap(call, ROLE_NOTIFY, wanted.function);
    call_swap(call, ROLE_USER_DATA, wanted.data);
    if (!accepted && wanted.held)
        object_unhold(wanted.held);
    if (!accepted && wanted.once)
        heap_free(callback);
    return accepted;
}
