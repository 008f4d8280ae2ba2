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
        call->suspect = earlier_failure_find(call).filed;
    if (!checks && !call->released)
        return;
    struct checker checker = {0};
    predict_run_checks(call, &checker);
    call->suspect = checker.suspect ? checker.suspect : call->suspect;
}

void predict_late(struct call *call, call_checks checks, const void *subject)
{
    call->checks = checks;
    call->subject = subject;
    if (call->code == CL_SUCCESS)
        predict_call(call, checks, subject);
}
