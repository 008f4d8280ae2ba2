#include "call/retries.h"

#include "base/host_memory.h"
#include "blame/crash_handler.h"
#include "check/checks.h"
#include "common/hash_map.h"
#include "common/options.h"
#include "history/history.h"
#include "history/numbers.h"

#define STANDARD_MEM_FLAGS ((cl_mem_flags)0x1fbf)

enum { MOST_MISSPELT_LETTERS = 2 };

static const struct {
    unsigned flags;
    enum goal goal;
} goals[] = {
    {BUILDS | COMPILES | LINKS, GOAL_BUILD},
    {MAKES_CONTEXT, GOAL_CONTEXT},
    {MAKES_QUEUE, GOAL_QUEUE},
    {MAKES_SAMPLER, GOAL_SAMPLER},
    {MAKES_BUFFER | MAKES_IMAGE | MAKES_PIPE | MAKES_SVM | MAKES_USM, GOAL_MEMORY},
    {MAKES_PROGRAM, GOAL_PROGRAM},
    {MAKES_KERNEL, GOAL_KERNEL},
    {LAUNCHES, GOAL_LAUNCH},
    {SETS_HINT, GOAL_HINT},
};

static enum goal goal_of(const struct call *call)
{
    for (size_t i = 0; i < COUNT_OF(goals); i++)
        if (call->flags & goals[i].flags)
            return goals[i].goal;
    return GOAL_COMMAND;
}

/* 0 without source: a stale binary, or IL that the driver cannot take, is replaced by any other build. */
static uint64_t hash_source(const struct program *program)
{
    struct strbuf source = {0};
    bool known = program && program_add_source(&source, program);
    uint64_t hash = known ? hash_mix_string(0, strbuf_string(&source)) | 1 : 0;
    strbuf_free(&source);
    return hash;
}

/* A link is known by its first input, since trying again may well mean adding a library. */
static uint64_t subject_of_build(const struct call *call)
{
    if (!(call->flags & LINKS))
        return call->code == CL_COMPILER_NOT_AVAILABLE ? 0 : hash_source(call_object(call, ROLE_PROGRAM));
    cl_program first = NULL;
    call_read_element(&first, call_pointer(call, ROLE_LIST), 0, sizeof first);
    return hash_source(object_find_live(first, KIND_BIT(KIND_PROGRAM)));
}

static uint64_t hash_group_size(const struct call *call)
{
    uint64_t hash = 0;
    size_t size;
    for (unsigned i = 0;
         i < 3 && i < call_word(call, ROLE_WORK_DIM) &&
         host_memory_read(&size, (const size_t *)call_pointer(call, ROLE_LOCAL_SIZE) + i, sizeof size);
         i++)
        hash = hash_mix(hash, size + 1);
    return hash;
}

static struct goal_attempt attempt_of(struct call *call)
{
    struct goal_attempt attempt = {goal_of(call), .stack = stack_for_report(&call->here),
                                   .thread = thread_number(), .launches = numbers_launch_count()};
    const struct object *program = call_object(call, ROLE_PROGRAM);
    const struct kernel *kernel = call_object(call, ROLE_KERNEL);
    if (attempt.goal == GOAL_BUILD)
        attempt.subject = subject_of_build(call);
    if (attempt.goal == GOAL_KERNEL && program)
        attempt.subject = program->number;
    if (attempt.goal == GOAL_LAUNCH && kernel) {
        attempt.subject = (uintptr_t)kernel->signature->name;
        attempt.manner = hash_group_size(call);
    }
    return attempt;
}

static bool is_lack_of_memory(enum rule rule)
{
    return rule == RULE_MEMORY_OVERCOMMIT || rule == RULE_LEAK;
}

/* A wrong pointer or a contradiction in the standard flags is a mistake on every device. */
static enum outlook outlook_for_memory(const struct call *call, enum rule rule)
{
    bool empty = call_has(call, ROLE_SIZE) && !call_word(call, ROLE_SIZE);
    if (rule == RULE_IMAGE_FORMAT || call->code == CL_IMAGE_FORMAT_NOT_SUPPORTED ||
        (empty && call->flags & MAKES_SVM))
        return OUTLOOK_EXCUSED;
    bool asks_extension =
        call_word(call, ROLE_MEM_FLAGS) & ~STANDARD_MEM_FLAGS || call_pointer(call, ROLE_PROPERTIES);
    bool misuse = call->code == CL_INVALID_HOST_PTR ||
                  (call->code == CL_INVALID_VALUE && rule != RULE_IMAGE_SIZE && !asks_extension);
    return empty || misuse ? OUTLOOK_IGNORED : OUTLOOK_OPEN;
}

/* Other options or another compiler cannot mend a wrong call. */
static bool blames_call(cl_int code)
{
    return code == CL_INVALID_VALUE || code == CL_INVALID_OPERATION || code == CL_INVALID_PROGRAM ||
           code == CL_INVALID_DEVICE || code == CL_INVALID_CONTEXT;
}

static enum outlook first_outlook(const struct call *call, enum rule rule)
{
    if (call->released || call->null_kinds || rule == RULE_HOST_MEMORY)
        return OUTLOOK_IGNORED;
    switch (goal_of(call)) {
    case GOAL_MEMORY:
        return outlook_for_memory(call, rule);
    case GOAL_QUEUE:
        return call->code == CL_INVALID_QUEUE_PROPERTIES ? OUTLOOK_EXCUSED : OUTLOOK_OPEN;
    case GOAL_BUILD:
        return blames_call(call->code) ? OUTLOOK_IGNORED : OUTLOOK_OPEN;
    case GOAL_HINT:
        return OUTLOOK_EXCUSED;
    case GOAL_KERNEL:
        return rule == RULE_KERNEL_NAME ? OUTLOOK_OPEN : OUTLOOK_IGNORED;
    case GOAL_LAUNCH:
        return rule == RULE_WORK_GROUP_SIZE || rule == RULE_WORK_SIZE || is_lack_of_memory(rule)
                   ? OUTLOOK_OPEN
                   : OUTLOOK_IGNORED;
    case GOAL_COMMAND:
        return is_lack_of_memory(rule) ? OUTLOOK_OPEN : OUTLOOK_IGNORED;
    default:
        return OUTLOOK_OPEN;
    }
}

bool retries_may_follow(const struct call *call, enum rule rule)
{
    return first_outlook(call, rule) != OUTLOOK_IGNORED;
}

/* A name this near to one that the program has is taken for a slip, not for a search for an optional kernel.
 */
static bool is_misspelling(const struct call *call, const struct finding *finding)
{
    const struct program *program = call_object(call, ROLE_PROGRAM);
    const char *wanted = finding->culprit.kernel;
    if (finding->rule != RULE_KERNEL_NAME || !program || !wanted)
        return false;
    struct strbuf names = {0};
    program_add_kernel_names(&names, program);
    struct phrase nearest = check_nearest_name(strbuf_string(&names), wanted);
    strbuf_free(&names);
    return *nearest.string && edit_distance(wanted, nearest.string) <= MOST_MISSPELT_LETTERS;
}

struct filed *retries_file(struct call *call, struct finding *finding)
{
    if (!finding || !retries_may_follow(call, finding->rule) || is_misspelling(call, finding))
        return report_file(finding);
    enum outlook outlook = first_outlook(call, finding->rule);
    /* A debugger has to stop at the call, before it is known what the program will do. */
    if (options.trap && outlook == OUTLOOK_OPEN)
        return report_file(finding);
    struct goal_attempt attempt = attempt_of(call);
    if (attempt.goal == GOAL_LAUNCH && is_lack_of_memory(finding->rule))
        attempt.goal = GOAL_COMMAND;
    /* Programs often abort on a failure, with an assertion or an exception. */
    crash_handler_install();
    return open_failure_file(finding, attempt, outlook);
}

static enum outlook judge_success(const struct goal_attempt *failed, enum outlook outlook,
                                  const void *evidence)
{
    const struct goal_attempt *success = evidence;
    bool same_site = success->stack == failed->stack;
    /* The same launch or transfer works, once the program has made room. */
    if (failed->goal == GOAL_COMMAND)
        return same_site ? OUTLOOK_HANDLED : outlook;
    if (outlook == OUTLOOK_DOUBTED)
        return outlook;
    if (success->goal != failed->goal)
        return success->goal == GOAL_LAUNCH && outlook == OUTLOOK_EXCUSED ? OUTLOOK_HANDLED : outlook;
    if (failed->subject && success->subject != failed->subject)
        return outlook;
    if (failed->goal == GOAL_LAUNCH)
        return success->manner != failed->manner || outlook == OUTLOOK_EXCUSED ? OUTLOOK_HANDLED : outlook;
    if (failed->goal == GOAL_BUILD || same_site)
        return OUTLOOK_HANDLED;
    /* This may be the replacement, or just the next object of a program that checks them all afterwards. */
    return success->thread == failed->thread && success->launches == failed->launches ? OUTLOOK_EXCUSED
                                                                                      : outlook;
}

void retries_note_success(struct call *call)
{
    enum goal goal = goal_of(call);
    if (goal == GOAL_HINT || (goal == GOAL_COMMAND && !call_has(call, ROLE_QUEUE)))
        return;
    struct goal_attempt success = attempt_of(call);
    open_failure_review(judge_success, &success);
}

static enum outlook judge_null_argument(const struct goal_attempt *failed, enum outlook outlook,
                                        const void *unused)
{
    (void)unused;
    if (failed->goal != GOAL_MEMORY)
        return outlook;
    /* The NULL may be what the failed call returned, or an optional argument beside its replacement. */
    return outlook == OUTLOOK_OPEN ? OUTLOOK_IGNORED : OUTLOOK_DOUBTED;
}

void retries_note_null_argument(void)
{
    open_failure_review(judge_null_argument, NULL);
}
