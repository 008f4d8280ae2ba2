#include "check/checklist.h"

enum { RANK_NONE, RANK_GUESS, RANK_WARNING, RANK_ERROR, RANK_ERROR_WITH_CODE };

static bool is_lack_of_resources(cl_int code)
{
    return code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY ||
           code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static int rank_of(const struct charge *charge, cl_int failure)
{
    bool own_code = charge->code == failure, lack = is_lack_of_resources(failure);
    bool fits = own_code || (charge->flags & EXHAUSTS && lack);
    if (charge->flags & ONLY_IF_REFUSED)
        return !fits ? RANK_NONE : lack ? RANK_GUESS : RANK_ERROR;
    if (charge->severity != SEVERITY_ERROR)
        return !fits ? RANK_NONE : lack ? RANK_WARNING : RANK_ERROR_WITH_CODE;
    /* Drivers differ in their codes, but a lack of resources may well have another cause. */
    return fits ? RANK_ERROR_WITH_CODE : lack ? RANK_GUESS : RANK_ERROR;
}

static struct finding *raise_after_failure(struct checklist *list, struct charge charge, const char *device)
{
    int rank = rank_of(&charge, list->failure);
    if (rank <= list->best_rank)
        return NULL;
    bool sure = rank >= RANK_ERROR && !(charge.flags & UNSURE);
    struct finding *finding =
        finding_new(charge.rule, SEVERITY_ERROR, sure ? CERTAINTY_PROVEN : CERTAINTY_LIKELY, charge.culprit);
    if (!finding)
        return NULL;
    finding->device = device;
    finding->variant = charge.variant;
    finding->counted = !(charge.flags & ONLY_IF_REFUSED);
    finding_free(list->best);
    list->best = finding;
    list->best_rank = rank;
    return finding;
}

struct finding *checklist_raise(struct checklist *list, struct charge charge)
{
    checklist_finish(list);
    if (charge.flags & ONLY_IF_REFUSED && !list->failure)
        return NULL;
    if (!charge.culprit.call)
        charge.culprit = checklist_site(list);
    const char *device = list->limits ? list->limits->name : NULL;
    if (list->failure)
        return raise_after_failure(list, charge, device);

    if (list->limits && list->limits->from_file) {
        charge.severity = SEVERITY_WARNING;
        charge.flags &= ~MAY_CRASH;
        charge.variant = ~charge.variant;
    }
    struct filed *repeat = report_repeat(report_key(charge.rule, &charge.culprit, device, charge.variant));
    if (repeat) {
        list->suspect = charge.flags & MAY_CRASH && !list->suspect ? repeat : list->suspect;
        return NULL;
    }
    bool sure = charge.severity == SEVERITY_ERROR && !(charge.flags & UNSURE);
    list->open =
        finding_new(charge.rule, charge.severity, sure ? CERTAINTY_PROVEN : CERTAINTY_LIKELY, charge.culprit);
    list->open_may_crash = charge.flags & MAY_CRASH;
    if (list->open) {
        list->open->device = device;
        list->open->variant = charge.variant;
    }
    return list->open;
}

void checklist_finish(struct checklist *list)
{
    if (!list->open)
        return;
    bool stale = list->open->rule == RULE_RELEASED_OBJECT;
    struct filed *filed = stale ? report_file_apart(list->open) : report_file(list->open);
    list->open = NULL;
    if (list->open_may_crash && !list->suspect)
        list->suspect = filed;
}

struct phrase checklist_device(const struct checklist *list)
{
    return text_phrase("%.70s%s", list->limits->name,
                       list->limits->from_file ? " (from CLBLAME_LIMITS)" : "");
}

struct site checklist_site(struct checklist *list)
{
    return (struct site){.call = list->call, .stack = stack_for_report(list->here)};
}

struct site checklist_argument_site(const struct launch *launch, unsigned index)
{
    const struct argument *argument = &launch->arguments[index];
    return (struct site){.call = argument->passed == PASSED_POINTER ? "clSetKernelArgSVMPointer"
                                                                    : "clSetKernelArg",
                         .stack = argument->stack,
                         .kernel = launch->kernel->signature->name};
}

struct site checklist_build_site(const struct launch *launch)
{
    const struct program *program = launch->kernel->program;
    return (struct site){.call = program->build_call ? program->build_call : "clBuildProgram",
                         .stack = program->built ? program->built : program->object.created,
                         .kernel = launch->kernel->signature->name};
}
