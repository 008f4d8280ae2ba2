#include "call/forward.h"

#include "base/driver_stacks.h"
#include "blame/current_call.h"
#include "driver/invoke.h"

#include <errno.h>

void forward_answer(struct call *call, cl_int code)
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
    call->result = invoke_table[call->id](call->real, call->words);
    call_swap(call, ROLE_ERROR_OUT, theirs);
    if (!driver_has_function(call->real) && call_has(call, ROLE_ERROR_OUT))
        *(theirs ? theirs : &own) = CL_INVALID_OPERATION;
    bool may_have_failed = !call->result || call->flags & LINKS;
    call->code = !may_have_failed ? CL_SUCCESS : theirs ? *theirs : own;
}

bool forward_call(struct call *call)
{
    enum result_kind kind = function_table[call->id].result;
    /* Any call that needs no context may be the one that starts the driver's threads. */
    bool may_start_threads =
        driver_stacks_may_grow && !call->context && call->flags & (QUERIES | MAKES_CONTEXT);
    if (may_start_threads)
        driver_stacks_raise();
    current_call.suspect = call->suspect;
    thread_state.activity = ACTIVITY_FORWARD;
    thread_state.waiting = call->flags & WAITS || call_word(call, ROLE_BLOCKING);
    errno = call->error_number;
    if (kind == RESULT_POINTER)
        invoke_for_pointer(call);
    else
        forward_answer(call, (cl_int)invoke_table[call->id](call->real, call->words));
    call->error_number = errno;
    thread_state.activity = ACTIVITY_OWN;
    thread_state.waiting = false;
    if (may_start_threads)
        driver_stacks_restore();
    return call->code == CL_SUCCESS && (kind != RESULT_POINTER || call->result);
}
