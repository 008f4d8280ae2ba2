#include "entry/dispatch.h"

#include "api/handlers.h"
#include "blame/current_call.h"
#include "call/format_call.h"
#include "common/options.h"
#include "driver/invoke.h"
#include "entry/call_count.h"
#include "entry/lifecycle.h"

#include <errno.h>

static void (*const handlers[FUNCTION_COUNT])(struct call *) = {
#define FN(name, scope, handler, ...) api_##handler,
#include "driver/functions.def"
#undef FN
};

/* A call from inside another is the driver's, a loader's or another tool's: callbacks of the program are
 * wrapped, and count as its own code. A shallower one means that the program has jumped out. */
static bool is_nested(const struct call *call)
{
    return thread_state.activity == ACTIVITY_OWN || (thread_state.activity == ACTIVITY_FORWARD &&
                                                     (uintptr_t)&call->here < (uintptr_t)current_call.here);
}

bool dispatch_call(struct call *call)
{
    if (is_nested(call)) {
        call->result = invoke_table[call->id](call->real, call->words);
        return false;
    }
    call_prepare(call);
    struct outer_state outer =
        current_call_enter((struct thread_state){ACTIVITY_OWN, thread_state.in_callback},
                           (struct current_call){call->name, &call->here});

    bool watched = lifecycle_stage == STAGE_WATCHING || lifecycle_admit(call);
    call_count_add();
    if (watched) {
        call_find_objects(call);
        handlers[call->id](call);
        explain_error(call);
    } else {
        forward_call(call);
    }
    if (options.trace)
        format_call_trace(call);

    outer.thread.activity = ACTIVITY_PROGRAM;
    outer.thread.is_programs |= !outer.thread.in_callback;
    current_call_leave(outer);
    errno = call->error_number;
    return watched;
}
