#include "call/predict.h"

#include "call/earlier_failure.h"

void predict_run_checks(struct call *call, struct checker *checker)
{
    checker->call = call->name;
    checker->here = &call->here;
    if (call->released)
        check_released(checker, call->released, call->flags & (RELEASES | FREES) ? USE_RELEASE : USE_PLAIN,
                       NULL);
    if (call->checks)
        call->checks(checker, call->subject);
    checker_finish(checker);
}

void predict_call(struct call *call, call_checks checks, const void *subject)
{
    call->checks = checks;
    call->subject = subject;
    if (call->null_kinds)
        call->suspect = earlier_failure_follow(call).filed;
    if (!checks && !call->released)
        return;
    struct checker checker = {.pass = PASS_BEFORE_ANSWER};
    predict_run_checks(call, &checker);
    call->suspect = checker.suspect ? checker.suspect : call->suspect;
    call->checks_await_answer = checker.awaits_answer;
}

void predict_after_success(struct call *call)
{
    call->checks_await_answer = false;
    predict_run_checks(call, &(struct checker){.pass = PASS_AFTER_SUCCESS});
}

void predict_late(struct call *call, call_checks checks, const void *subject)
{
    call->checks = checks;
    call->subject = subject;
    if (call->code == CL_SUCCESS)
        predict_call(call, checks, subject);
}
