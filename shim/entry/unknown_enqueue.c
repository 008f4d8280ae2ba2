#include "entry/unknown_enqueue.h"

#include "api/enqueue.h"
#include "common/intern.h"
#include "entry/lifecycle.h"

#include <errno.h>

#if defined(__x86_64__) || defined(__aarch64__)

/* On these processors, eight doubles and enough words cover every register and stack slot that a function's
 * parameters can be in, whatever their order. */
/* clang-format off */
#define FOUR(M, x) M(x##0), M(x##1), M(x##2), M(x##3)
#define ALL(WORD, REAL) FOUR(WORD, a), FOUR(WORD, b), FOUR(WORD, c), FOUR(WORD, d), FOUR(WORD, e), FOUR(WORD, f), \
                        FOUR(REAL, x), FOUR(REAL, y)
#define A_WORD(name) uintptr_t name
#define A_REAL(name) double name
#define ITSELF(name) name
#define PARAMETERS ALL(A_WORD, A_REAL)
#define ARGUMENTS ALL(ITSELF, ITSELF)
#define EIGHT(M, x) M(x##0) M(x##1) M(x##2) M(x##3) M(x##4) M(x##5) M(x##6) M(x##7)
#define EACH_SLOT(M) EIGHT(M, 00) EIGHT(M, 01) EIGHT(M, 02) EIGHT(M, 03) EIGHT(M, 04) EIGHT(M, 05) /* in octal */
/* clang-format on */

static struct slot {
    void *_Atomic real;
    const char *_Atomic name;
} slots[6 * 8];

struct unknown_call {
    struct here here;
    struct enqueue_pass pass;
    struct outer_state outer;
};

static void begin(struct unknown_call *call, const char *name, const void *first_argument)
{
    int error_number = errno;
    call->outer = current_call_enter((struct thread_state){ACTIVITY_OWN, thread_state.in_callback},
                                     (struct current_call){name, &call->here});
    call->pass = (struct enqueue_pass){
        .enqueue = {COMMAND_OPAQUE, .queue = object_find_live(first_argument, KIND_BIT(KIND_QUEUE)),
                    .hides_order = true},
        .facts = {.call = name, .stack = stack_here(&call->here), .position.blockers = blockers_unknown()},
        .waits_for_all = true};
    enqueue_open(&call->pass);
    thread_state.activity = ACTIVITY_FORWARD;
    errno = error_number;
}

/* The result may be a code or a pointer, so even a refused command is taken to be enqueued. */
static void end(struct unknown_call *call)
{
    int error_number = errno;
    const struct queue *queue = call->pass.enqueue.queue;
    cl_event marker = NULL;
    thread_state.activity = ACTIVITY_OWN;
    if (call->pass.recording.command) {
        const struct driver *driver = queue->object.context->driver;
        if (queue->device->limits.version >= 120)
            driver->clEnqueueMarkerWithWaitList(queue->object.handle, 0, NULL, &marker);
        else
            driver->clEnqueueMarker(queue->object.handle, &marker);
    }
    history_end(&call->pass.recording, OUTCOME_ENQUEUED, marker, NULL);
    enqueue_close(&call->pass, true);
    current_call_leave(call->outer);
    errno = error_number;
}

__attribute__((noinline)) static uintptr_t follow(const struct slot *slot, const void *caller, PARAMETERS)
{
    struct unknown_call call = {{caller}};
    bool watched = thread_state.activity == ACTIVITY_PROGRAM && lifecycle_stage == STAGE_WATCHING;
    if (watched)
        begin(&call, slot->name, (const void *)a0);
    uintptr_t result = ((uintptr_t(*)(PARAMETERS))slot->real)(ARGUMENTS);
    if (watched)
        end(&call);
    return result;
}

/* Not a tail call, which could write over the part of the caller's frame that we take for arguments. */
#define STUB(index)                                                                                \
    __attribute__((no_sanitize("address"))) static uintptr_t stub_##index(PARAMETERS)              \
    {                                                                                              \
        volatile uintptr_t result = follow(&slots[index], __builtin_return_address(0), ARGUMENTS); \
        return result;                                                                             \
    }
EACH_SLOT(STUB)

static void *wrap_enqueue(const char *name, void *real)
{
#define ADDRESS(index) stub_##index,
    static void *const stubs[COUNT_OF(slots)] = {EACH_SLOT(ADDRESS)};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        void *taken = NULL;
        if (atomic_compare_exchange_strong(&slots[i].real, &taken, real) || taken == real) {
            slots[i].name = intern(name);
            return stubs[i];
        }
    }
    history_has_blind_spot = true;
    return real;
}

#else

static void *wrap_enqueue(const char *name, void *real)
{
    (void)name;
    history_has_blind_spot = true;
    return real;
}

#endif

/* The name is all that is known of such a function. */
void *unknown_enqueue_wrap(const char *name, void *real)
{
    if (strncmp(name, "clGet", 5) == 0 || strncmp(name, "clIcd", 5) == 0)
        return real;
    object_unseen_calls = true;
    if (strncmp(name, "clSetKernelArg", 14) == 0)
        kernel_unseen_settings = true;
    if (strstr(name, "Alloc"))
        memory_unseen_allocations = true;
    return strncmp(name, "clEnqueue", 9) == 0 ? wrap_enqueue(name, real) : real;
}
