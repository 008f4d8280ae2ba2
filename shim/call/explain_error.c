#include "call/explain_error.h"

#include "blame/device_loss.h"
#include "blame/out_of_memory.h"
#include "blame/unexplained.h"
#include "call/earlier_failure.h"
#include "call/format_call.h"
#include "call/predict.h"
#include "call/retries.h"
#include "common/cl_names.h"

#include <pthread.h>

enum { PLATFORM_NOT_FOUND = -1001 };

/* CL_INVALID_COMMAND_QUEUE means what it says unless the queue is known to be good. */
static bool suggests_device_loss(const struct call *call, cl_int code)
{
    const struct object *queue = call_object(call, ROLE_QUEUE);
    return code == CL_INVALID_COMMAND_QUEUE ? queue && queue->references > 0 : device_loss_may_cause(code);
}

/* Programs find out what a device can do with calls that they expect to fail. */
static bool is_trial(const struct call *call, cl_int code)
{
    return call->flags & (QUERIES | MAY_FAIL) || code == CL_DEVICE_NOT_FOUND ||
           code == CL_DEVICE_NOT_AVAILABLE || code == CL_INVALID_PLATFORM || code == PLATFORM_NOT_FOUND ||
           code == CL_INVALID_BINARY;
}

/* Cleaning up often releases handles that were never made, as free is given NULL. It harms nothing. */
static bool releases_null(const struct call *call)
{
    return call->flags & RELEASES && !call->words[0];
}

static void blame_call(struct call *call, struct symptom symptom, bool cancelled)
{
    uint64_t variant = (uint64_t)symptom.code;
    struct cause cause = earlier_failure_follow(call);
    if (cause.filed)
        earlier_failure_note(call, cause);
    bool expected = cancelled || cause.filed || is_trial(call, symptom.code) || releases_null(call);
    uint64_t key = report_key(RULE_API_ERROR, &symptom.site, NULL, variant);
    if ((expected || !retries_may_follow(call, RULE_API_ERROR)) && report_repeat(key))
        return;
    struct finding *finding = finding_new(RULE_API_ERROR, expected ? SEVERITY_NOTE : SEVERITY_ERROR,
                                          CERTAINTY_PROVEN, symptom.site);
    if (!finding)
        return;
    const struct error_info *error = names_find_error(symptom.code);
    finding->variant = variant;
    finding->symptom = symptom;
    finding_say(finding, "%s returned %s", call->name, names_error(symptom.code).string);
    if (cancelled) {
        finding_say(finding, ": it depends on a user event that the program set to an error");
    } else if (cause.filed) {
        finding_say(finding, ", after the failed %s", cause.site.call);
        finding_relate(finding, "failed earlier", cause.site);
        finding_next(finding, "mend that error, and check the result of each call");
    } else if (releases_null(call)) {
        finding_say(finding, ": it was given NULL, which does no harm");
        finding_next(finding, "release only the objects that were created");
    } else if (error) {
        finding_say(finding, ": %s", error->meaning);
        finding_next(finding, "%s", error->advice);
    }
    format_call_arguments(call, &finding->details, "", 1);
    strbuf_append(&finding->details, "", 1);
    if (expected)
        report_file(finding);
    else
        earlier_failure_note(call, (struct cause){retries_file(call, finding), symptom.site});
}

static void file_with(struct call *call, struct finding *finding, struct symptom symptom)
{
    finding->symptom = symptom;
    earlier_failure_note(call, (struct cause){retries_file(call, finding), symptom.site});
}

/* For an error that a dead device gives too, once the device is known to be alive. */
static void blame_resources(struct call *call, struct symptom symptom, struct finding *guess)
{
    const struct memory_usage *usage = call->context ? call->context->usage : NULL;
    bool of_memory =
        symptom.code == CL_MEM_OBJECT_ALLOCATION_FAILURE || symptom.code == CL_OUT_OF_HOST_MEMORY;
    bool weigh = guess ? of_memory && guess->rule != RULE_BUFFER_SIZE
                       : of_memory || symptom.code == CL_OUT_OF_RESOURCES;
    struct finding *shortage = weigh ? out_of_memory_explain(usage, call->wanted) : NULL;
    /* A creation that crosses the line is its own culprit, unless a leak brought it there. */
    if (shortage && !(guess && guess->rule == RULE_MEMORY_OVERCOMMIT && shortage->rule != RULE_LEAK)) {
        finding_free(guess);
        file_with(call, shortage, symptom);
        return;
    }
    finding_free(shortage);
    cl_platform_id platform = call_platform(call);
    if (guess)
        file_with(call, guess, symptom);
    else if (!device_loss_accounts_for(platform, call->context ? call->context->object.number : 0) &&
             !report_repeat(report_key(RULE_UNEXPLAINED, &symptom.site, NULL, 0)))
        device_loss_note_unexplained(platform, report_file(unexplained_finding(usage, symptom)));
}

static enum clue clue_from(const struct call *call, cl_int code)
{
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY)
        return CLUE_NONE;
    return call->flags & WAITS || call_word(call, ROLE_BLOCKING) ? CLUE_FAILED_WAIT : CLUE_ERROR;
}

static void explain(struct call *call, cl_int code, bool of_command)
{
    struct symptom symptom = {{call->name, stack_for_report(&call->here)}, code};
    bool cancelled = block_state(call->blockers) == CANCELLED;
    bool may_be_loss = of_command || suggests_device_loss(call, code);
    if (may_be_loss && device_loss_is_known(call_platform(call), symptom))
        return;

    struct checker checker = {.failure = code};
    predict_run_checks(call, &checker);
    if (checker.best && (!may_be_loss || checker.best->certainty == CERTAINTY_PROVEN))
        file_with(call, checker.best, symptom);
    else if (may_be_loss && device_loss_investigate(call_platform(call), symptom,
                                                    cancelled ? CLUE_NONE : clue_from(call, code)))
        finding_free(checker.best);
    else if (may_be_loss && (!cancelled || checker.best))
        blame_resources(call, symptom, checker.best);
    else
        blame_call(call, symptom,
                   cancelled && (may_be_loss || call_has(call, ROLE_BLOCKING) || call->flags & WAITS));
}

static void explain_without_cancellation(struct call *call, cl_int code, bool of_command)
{
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    explain(call, code, of_command);
    pthread_setcancelstate(cancel, NULL);
}

static void note_success(struct call *call)
{
    if (!call->result && function_table[call->id].result == RESULT_POINTER)
        return;
    if (call->checks_await_answer)
        predict_after_success(call);
    if (open_failure_count)
        retries_note_success(call);
}

void explain_error(struct call *call)
{
    if (call->explained)
        return;
    call->explained = true;
    if (call->code != CL_SUCCESS)
        explain_without_cancellation(call, call->code, false);
    else if (call->checks_await_answer || open_failure_count)
        note_success(call);
}

static struct finding *describe_null(struct call *call, call_checks checks, const void *subject)
{
    /* The checks are told the code that a buffer would get, and then that of a lack of memory. */
    static const cl_int codes[] = {CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE};
    call->checks = checks;
    call->subject = subject;
    struct finding *finding = NULL;
    for (size_t i = 0; !finding && i < COUNT_OF(codes); i++) {
        struct checker checker = {.failure = codes[i]};
        predict_run_checks(call, &checker);
        finding = checker.best;
    }
    if (!finding && call->context)
        finding = out_of_memory_explain(call->context->usage, call->wanted);
    if (finding)
        return finding;
    finding = finding_new(RULE_API_ERROR, SEVERITY_ERROR, CERTAINTY_PROVEN,
                          (struct site){call->name, stack_for_report(&call->here)});
    finding_say(finding, "%s returned NULL for %s, and the driver does not say why", call->name,
                phrase_bytes(call->wanted).string);
    finding_next(finding, "check its result; see whether the host or the device is short of memory");
    return finding;
}

void explain_error_null(struct call *call, call_checks checks, const void *subject)
{
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    struct finding *finding = describe_null(call, checks, subject);
    if (finding) {
        strbuf_printf(&finding->details, "%s returned NULL for ", call->name);
        format_call_arguments(call, &finding->details, ", ", 2);
        strbuf_append(&finding->details, "", 1);
    }
    retries_file(call, finding);
    pthread_setcancelstate(cancel, NULL);
}

void explain_error_status(struct call *call, cl_int status)
{
    explain_without_cancellation(call, status, true);
}
