#include "call/call.h"

#include "api/handlers.h"
#include "base/host_memory.h"
#include "call/earlier_failure.h"
#include "call/format_call.h"
#include "common/options.h"
#include "entry/exports.h"
#include "entry/lifecycle.h"

#include <errno.h>

enum { SMALLEST_PAGE = 4096, COUNTERS = 64 };

static void (*const handlers[FUNCTION_COUNT])(struct call *) = {
#define FN(name, scope, handler, ...) api_##handler,
#include "driver/functions.def"
#undef FN
};

static const unsigned kinds_by_role[ROLE_TOTAL] = {
    [ROLE_CONTEXT] = KIND_BIT(KIND_CONTEXT),
    [ROLE_QUEUE] = KIND_BIT(KIND_QUEUE),
    [ROLE_MEMORY] = KINDS_MEMORY,
    [ROLE_SOURCE] = KINDS_MEMORY,
    [ROLE_TARGET] = KINDS_MEMORY,
    [ROLE_SAMPLER] = KIND_BIT(KIND_SAMPLER),
    [ROLE_PROGRAM] = KIND_BIT(KIND_PROGRAM),
    [ROLE_KERNEL] = KIND_BIT(KIND_KERNEL),
    [ROLE_EVENT] = KIND_BIT(KIND_EVENT),
    [ROLE_COMMAND_BUFFER] = KIND_BIT(KIND_COMMAND_BUFFER),
};

static struct layout {
    unsigned char places[ROLE_TOTAL];
    unsigned char object_roles[OBJECT_ROLES + 1]; /* ends with ROLE_NONE */
} layouts[FUNCTION_COUNT];

/* Several, so that threads do not fight over one cache line. */
static struct {
    _Alignas(64) _Atomic uint64_t calls;
} counters[COUNTERS];

void call_setup(void)
{
    for (enum function_id id = 0; id < FUNCTION_COUNT; id++) {
        const struct parameter *parameters = function_table[id].parameters;
        unsigned char *object_role = layouts[id].object_roles;
        memset(layouts[id].places, MOST_PARAMETERS, ROLE_TOTAL);
        for (unsigned char i = 0; parameters[i].role; i++) {
            layouts[id].places[parameters[i].role] = i;
            if (kinds_by_role[parameters[i].role])
                *object_role++ = parameters[i].role;
        }
    }
}

/* The first threads each have a counter to themselves, and need no locked instruction. */
static void count_call(void)
{
    enum { OWN = COUNTERS / 2 };
    unsigned number = thread_number();
    _Atomic uint64_t *calls = &counters[number < OWN ? number : OWN + number % OWN].calls;
    if (number < OWN)
        atomic_store_explicit(calls, atomic_load_explicit(calls, memory_order_relaxed) + 1,
                              memory_order_relaxed);
    else
        atomic_fetch_add_explicit(calls, 1, memory_order_relaxed);
}

uint64_t call_count(void)
{
    uint64_t total = 0;
    for (int i = 0; i < COUNTERS; i++)
        total += counters[i].calls;
    return total;
}

void call_reset_count(void)
{
    for (int i = 0; i < COUNTERS; i++)
        counters[i].calls = 0;
}

struct object *call_first_object(const struct call *call)
{
    enum role role = layouts[call->id].object_roles[0];
    return role ? object_find(call_pointer(call, role), kinds_by_role[role]) : NULL;
}

bool call_read_element(void *into, const void *array, size_t index, size_t size)
{
    const void *element = (const void *)((uintptr_t)array + index * size);
    bool starts_page = index && (uintptr_t)element % SMALLEST_PAGE < size;
    return starts_page ? host_memory_read(into, element, size) : host_memory_peek(into, element, size);
}

static void find_objects(struct call *call)
{
    for (const unsigned char *role = layouts[call->id].object_roles; *role; role++) {
        struct object *object = object_find(call_pointer(call, *role), kinds_by_role[*role]);
        if (!object && !call_pointer(call, *role))
            call->null_kinds |= kinds_by_role[*role];
        if (object && object->references <= 0 && !call->released)
            call->released = object;
        if (!object || object->retired)
            continue;
        call->objects[*role - ROLE_CONTEXT] = object;
        call->context = call->context ? call->context : object->context;
    }
}

void call_run_checks(struct call *call, struct checker *checker)
{
    checker->call = call->name;
    checker->here = &call->here;
    if (call->released)
        check_released(checker, call->released,
                       handlers[call->id] == api_release || handlers[call->id] == api_free ? USE_RELEASE
                                                                                           : USE_PLAIN,
                       NULL);
    if (call->checks)
        call->checks(checker, call->subject);
    checker_finish(checker);
}

void call_predict(struct call *call, call_checks checks, const void *subject)
{
    call->checks = checks;
    call->subject = subject;
    if (call->null_kinds)
        call->suspect = earlier_failure_find(call).filed;
    if (!checks && !call->released)
        return;
    struct checker checker = {0};
    call_run_checks(call, &checker);
    call->suspect = checker.suspect ? checker.suspect : call->suspect;
}

void call_check_late(struct call *call, call_checks checks, const void *subject)
{
    call->checks = checks;
    call->subject = subject;
    if (call->code == CL_SUCCESS)
        call_predict(call, checks, subject);
}

void call_answer(struct call *call, cl_int code)
{
    call->code = code;
    call->result = (uint64_t)code;
}

/* Without the program's errcode_ret, ours takes the code. Drivers leave it alone when they succeed, or
 * when a loader refuses a handle, so it counts only beside a NULL result or where it has changed. */
static void invoke_for_pointer(struct call *call)
{
    cl_int own = CL_SUCCESS, *theirs = call_pointer(call, ROLE_ERROR_OUT);
    call_swap(call, ROLE_ERROR_OUT, theirs ? theirs : &own);
    call->result = entries_invoke[call->id](call->real, call->words);
    call_swap(call, ROLE_ERROR_OUT, theirs);
    if (!driver_has_function(call->real) && call_has(call, ROLE_ERROR_OUT))
        *(theirs ? theirs : &own) = CL_INVALID_OPERATION;
    bool may_have_failed = !call->result || call->id == FN_clLinkProgram;
    call->code = !may_have_failed ? CL_SUCCESS : theirs ? *theirs : own;
}

bool call_forward(struct call *call)
{
    enum result_kind kind = function_table[call->id].result;
    thread_state.suspect = call->suspect;
    thread_state.activity = ACTIVITY_FORWARD;
    errno = call->error_number;
    if (kind == RESULT_POINTER)
        invoke_for_pointer(call);
    else
        call_answer(call, (cl_int)entries_invoke[call->id](call->real, call->words));
    call->error_number = errno;
    thread_state.activity = ACTIVITY_OWN;
    return call->code == CL_SUCCESS && (kind != RESULT_POINTER || call->result);
}

bool call_publish(struct call *call, void *handle, void *shadow)
{
    if (!shadow) {
        object_forget_handle(handle);
        if (handle)
            object_unseen_calls = true;
        return false;
    }
    if (!object_publish(shadow, call->name, stack_for_report(&call->here)))
        return false;
    check_leak(shadow);
    return true;
}

cl_platform_id call_platform(const struct call *call)
{
    const struct context *context = call->context;
    return context && context->device_count ? context->devices[0].device->platform : NULL;
}

void api_plain(struct call *call)
{
    call_predict(call, NULL, NULL);
    call_forward(call);
}

/* A call from inside another is the driver's, a loader's or another tool's: callbacks of the program are
 * wrapped, and count as its own code. A shallower one means that the program has jumped out. */
static bool is_nested(const struct call *call)
{
    return thread_state.activity == ACTIVITY_OWN || (thread_state.activity == ACTIVITY_FORWARD &&
                                                     (uintptr_t)&call->here < (uintptr_t)thread_state.here);
}

static void prepare(struct call *call)
{
    call->here.stack = NULL;
    call->words[MOST_PARAMETERS] = 0;
    memset(&call->places, 0, sizeof *call - offsetof(struct call, places));
    call->places = layouts[call->id].places;
    call->name = function_table[call->id].name;
    call->error_number = errno;
}

uint64_t call_run(struct call *call)
{
    if (is_nested(call))
        return entries_invoke[call->id](call->real, call->words);
    struct thread_state outer = thread_state;
    prepare(call);
    thread_state = (struct thread_state){ACTIVITY_OWN, outer.in_callback, call->name, &call->here};

    bool watched = lifecycle_stage == STAGE_WATCHING || lifecycle_admit(call);
    count_call();
    if (watched) {
        find_objects(call);
        handlers[call->id](call);
        call_explain(call);
    } else {
        call_forward(call);
    }
    if (options.trace)
        format_call_trace(call);

    outer.activity = ACTIVITY_PROGRAM;
    thread_state = outer;
    errno = call->error_number;
    return call->result;
}
