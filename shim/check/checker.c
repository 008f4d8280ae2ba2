#include "check/checker.h"

enum { RANK_NONE, RANK_GUESS, RANK_WARNING, RANK_ERROR, RANK_ERROR_WITH_CODE };

static bool is_lack_of_resources(cl_int code)
{
    return code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY ||
           code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static int rank_of(const struct violation *violation, cl_int failure)
{
    bool own_code = violation->code == failure, lack = is_lack_of_resources(failure);
    bool fits = own_code || (violation->flags & EXHAUSTS && lack);
    if (violation->flags & ONLY_IF_REFUSED)
        return !fits ? RANK_NONE : lack ? RANK_GUESS : RANK_ERROR;
    if (violation->severity != SEVERITY_ERROR)
        return !fits ? RANK_NONE : lack ? RANK_WARNING : RANK_ERROR_WITH_CODE;
    /* Drivers differ in their codes, but a lack of resources may well have another cause. */
    return fits ? RANK_ERROR_WITH_CODE : lack ? RANK_GUESS : RANK_ERROR;
}

static struct finding *raise_after_failure(struct checker *checker, struct violation violation,
                                           const char *device)
{
    int rank = rank_of(&violation, checker->failure);
    if (rank <= checker->best_rank)
        return NULL;
    bool sure = rank >= RANK_ERROR && !(violation.flags & UNSURE);
    struct finding *finding = finding_new(violation.rule, SEVERITY_ERROR,
                                          sure ? CERTAINTY_PROVEN : CERTAINTY_LIKELY, violation.culprit);
    if (!finding)
        return NULL;
    finding->device = device;
    finding->variant = violation.variant;
    finding->counted = !(violation.flags & (ONLY_IF_REFUSED | ONCE_ANSWERED));
    finding_free(checker->best);
    checker->best = finding;
    checker->best_rank = rank;
    return finding;
}

static bool is_due(struct checker *checker, unsigned flags)
{
    if (flags & ONLY_IF_REFUSED)
        return false;
    bool awaits = flags & ONCE_ANSWERED && !(checker->limits && checker->limits->from_file);
    checker->awaits_answer |= awaits && checker->pass == PASS_BEFORE_ANSWER;
    return checker->pass != (awaits ? PASS_BEFORE_ANSWER : PASS_AFTER_SUCCESS);
}

struct finding *checker_raise(struct checker *checker, struct violation violation)
{
    checker_finish(checker);
    if (!checker->failure && !is_due(checker, violation.flags))
        return NULL;
    if (!violation.culprit.call)
        violation.culprit = checker_site(checker);
    const char *device = checker->limits ? checker->limits->name : NULL;
    if (checker->failure)
        return raise_after_failure(checker, violation, device);

    if (violation.flags & ONCE_ANSWERED)
        violation.severity = SEVERITY_WARNING;
    if (checker->limits && checker->limits->from_file) {
        violation.severity = SEVERITY_WARNING;
        violation.flags &= ~MAY_CRASH;
        violation.variant = ~violation.variant;
    }
    struct filed *repeat =
        report_repeat(report_key(violation.rule, &violation.culprit, device, violation.variant));
    if (repeat) {
        checker->suspect = violation.flags & MAY_CRASH && !checker->suspect ? repeat : checker->suspect;
        return NULL;
    }
    bool sure = violation.severity == SEVERITY_ERROR && !(violation.flags & UNSURE);
    checker->open = finding_new(violation.rule, violation.severity,
                                sure ? CERTAINTY_PROVEN : CERTAINTY_LIKELY, violation.culprit);
    checker->open_may_crash = violation.flags & MAY_CRASH;
    if (checker->open) {
        checker->open->device = device;
        checker->open->variant = violation.variant;
    }
    return checker->open;
}

void checker_finish(struct checker *checker)
{
    if (!checker->open)
        return;
    bool stale = checker->open->rule == RULE_RELEASED_OBJECT;
    struct filed *filed = stale ? report_file_on_thread(checker->open) : report_file(checker->open);
    checker->open = NULL;
    if (checker->open_may_crash && !checker->suspect)
        checker->suspect = filed;
}

struct phrase checker_device(const struct checker *checker)
{
    return phrase_printf("%.70s%s", checker->limits->name,
                         checker->limits->from_file ? " (from CLBLAME_LIMITS)" : "");
}

struct site checker_site(struct checker *checker)
{
    return (struct site){.call = checker->call, .stack = stack_for_report(checker->here)};
}

struct site checker_argument_site(const struct launch *launch, unsigned index)
{
    const struct argument *argument = &launch->arguments[index];
    return (struct site){.call = argument->passed == PASSED_POINTER ? "clSetKernelArgSVMPointer"
                                 : argument->passed == PASSED_DEVICE_ADDRESS
                                     ? "clSetKernelArgDevicePointerEXT"
                                     : "clSetKernelArg",
                         .stack = argument->stack,
                         .kernel = launch->kernel->signature->name};
}

struct site checker_creation_site(const struct launch *launch, unsigned index)
{
    const struct object *object = launch->arguments[index].object;
    return (struct site){
        .call = object->call, .stack = object->created, .kernel = launch->kernel->signature->name};
}

struct site checker_build_site(const struct launch *launch)
{
    const struct program *program = launch->kernel->program;
    return (struct site){.call = program->build_call ? program->build_call : "clBuildProgram",
                         .stack = program->built ? program->built : program->object.created,
                         .kernel = launch->kernel->signature->name};
}
