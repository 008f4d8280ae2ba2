/* Whether each argument suits its declaration, and is still the one that this thread set. */
#include "check/checks.h"

#include "check/misfit.h"

#include "base/thread.h"

static struct finding *raise_setting(struct checker *checker, const struct setting *setting,
                                     enum severity severity, cl_int code, unsigned flags)
{
    const struct signature *signature = setting->kernel->signature;
    struct site site = checker_site(checker);
    site.kernel = signature->name;
    struct finding *finding = checker_raise(
        checker, (struct violation){RULE_KERNEL_ARG, severity, code, flags, site, setting->index});
    finding_say(finding, "%s of kernel \"%s\" ", signature_label(signature, setting->index).string,
                signature->name);
    if (finding && setting->index < signature->count && signature->at[setting->index].type) {
        strbuf_add(&finding->details, "declared as ");
        signature_add_declaration(&finding->details, &signature->at[setting->index]);
        strbuf_append(&finding->details, "", 1);
    }
    if (setting->object)
        finding_detail_at(finding, setting->object->created, "%s was created",
                          object_describe(setting->object).string);
    return finding;
}

/* For a type of the program's own, whose size only the kernel's outline has. */
static void explain_refused_size(struct checker *checker, const struct setting *setting,
                                 const struct declaration *declared)
{
    const struct outline *outline = setting->kernel->facts->outline;
    const struct protocol_parameter *parameter =
        outline && outline->details ? &outline->details->at[setting->index] : NULL;
    if (!parameter || (uint64_t)parameter->size == setting->size)
        return;
    struct finding *finding =
        raise_setting(checker, setting, SEVERITY_ERROR, CL_INVALID_ARG_SIZE, ONLY_IF_REFUSED);
    finding_say(finding, "is a value of type %s, which takes %s, but was given %s", declared->type,
                phrase_bytes(parameter->size).string, phrase_bytes(setting->size).string);
    misfit_add_value(finding, parameter, setting->size);
}

static void check_value(struct checker *checker, const struct setting *setting,
                        const struct declaration *declared)
{
    const struct object *object = setting->object && !setting->object->retired ? setting->object : NULL;
    bool wrong_size = declared->size && declared->size != setting->size;
    if (!setting->value) {
        finding_say(raise_setting(checker, setting, SEVERITY_ERROR, CL_INVALID_ARG_VALUE, 0),
                    "is a value of type %s, but was given NULL", declared->type);
    } else if (object && (wrong_size || declared->size)) {
        finding_say(raise_setting(checker, setting, wrong_size ? SEVERITY_ERROR : SEVERITY_WARNING,
                                  CL_INVALID_ARG_SIZE, 0),
                    "is a value of type %s, but was given %s", declared->type,
                    object_describe(object).string);
    } else if (wrong_size) {
        finding_say(raise_setting(checker, setting, SEVERITY_ERROR, CL_INVALID_ARG_SIZE, 0),
                    "is a value of type %s, which takes %s, but was given %s", declared->type,
                    phrase_bytes(declared->size).string, phrase_bytes(setting->size).string);
    } else if (checker->failure == CL_INVALID_ARG_SIZE) {
        explain_refused_size(checker, setting, declared);
    }
}

/* KIND_COUNT if the declaration takes no object, or is not known. */
static enum object_kind wanted_kind(const struct declaration *declared)
{
    bool pointer = declared->kind == DECLARED_GLOBAL || declared->kind == DECLARED_CONSTANT;
    return pointer                              ? KIND_BUFFER
           : declared->kind == DECLARED_IMAGE   ? KIND_IMAGE
           : declared->kind == DECLARED_SAMPLER ? KIND_SAMPLER
                                                : KIND_COUNT;
}

static void check_object(struct checker *checker, const struct setting *setting,
                         const struct declaration *declared)
{
    enum object_kind kind = wanted_kind(declared);
    const char *wanted = kind == KIND_IMAGE ? "an image" : kind == KIND_SAMPLER ? "a sampler" : "a buffer";
    cl_int invalid = kind == KIND_SAMPLER ? CL_INVALID_SAMPLER : CL_INVALID_MEM_OBJECT;
    const struct object *object = setting->object;
    const struct memory *memory = object && object->kind == KIND_IMAGE ? (const struct memory *)object : NULL;
    if (setting->size != sizeof(cl_mem) && !setting->value && kind == KIND_BUFFER) {
        /* The specification asks for the size only beside a handle. A large one suggests local memory. */
        finding_say(raise_setting(checker, setting, SEVERITY_ERROR, CL_INVALID_ARG_SIZE,
                                  setting->size ? ONCE_ANSWERED : ONLY_IF_REFUSED),
                    "needs a buffer, but was given NULL with a size of %s",
                    phrase_bytes(setting->size).string);
    } else if (setting->size != sizeof(cl_mem)) {
        finding_say(raise_setting(checker, setting, SEVERITY_ERROR, CL_INVALID_ARG_SIZE, 0),
                    "needs %s, whose handle takes %zu bytes, but was given %s", wanted, sizeof(cl_mem),
                    phrase_bytes(setting->size).string);
    } else if (!setting->handle && kind != KIND_BUFFER) {
        finding_say(raise_setting(checker, setting, SEVERITY_ERROR, invalid, MAY_CRASH),
                    "needs %s, but was given NULL", wanted);
    } else if (object && !object->retired && object->kind != kind) {
        finding_say(raise_setting(checker, setting, SEVERITY_ERROR, invalid, MAY_CRASH),
                    "needs %s, but was given %s", wanted, object_describe(object).string);
    } else if (memory && !(memory->flags & MEM_ACCESS_UNRESTRICTED_INTEL) &&
               ((declared->read_only && memory->flags & CL_MEM_WRITE_ONLY) ||
                (declared->write_only && memory->flags & CL_MEM_READ_ONLY))) {
        finding_say(raise_setting(checker, setting, SEVERITY_ERROR, CL_INVALID_ARG_VALUE, 0),
                    "is %s, but %s was created %s", declared->read_only ? "read_only" : "write_only",
                    object_describe(object).string,
                    declared->read_only ? "CL_MEM_WRITE_ONLY" : "CL_MEM_READ_ONLY");
    } else if (!object && setting->handle) {
        finding_say(raise_setting(checker, setting, SEVERITY_WARNING, invalid,
                                  object_unseen_calls ? ONLY_IF_REFUSED : MAY_CRASH),
                    "needs %s, but was given %p, which is no handle that this program created", wanted,
                    setting->handle);
    }
}

static void check_against_declaration(struct checker *checker, const struct setting *setting,
                                      const struct declaration *declared)
{
    if (declared->kind == DECLARED_VALUE) {
        check_value(checker, setting, declared);
    } else if (declared->kind == DECLARED_LOCAL && setting->value) {
        struct finding *finding = raise_setting(checker, setting, SEVERITY_ERROR, CL_INVALID_ARG_VALUE, 0);
        finding_say(finding, "is local memory, but was given a value");
        finding_next(finding, "pass the size in bytes and NULL: the host cannot fill local memory");
    } else if (declared->kind != DECLARED_LOCAL && declared->kind != DECLARED_UNKNOWN &&
               declared->kind != DECLARED_OTHER) {
        check_object(checker, setting, declared);
    }
}

void check_setting(struct checker *checker, const struct setting *setting)
{
    const struct signature *signature = setting->kernel->signature;
    if (setting->index >= signature->count) {
        if (!setting->kernel->missing_name)
            finding_say(raise_setting(checker, setting, SEVERITY_ERROR, CL_INVALID_ARG_INDEX, 0),
                        "does not exist: the kernel has %s",
                        phrase_count(signature->count, "argument").string);
        return;
    }
    const struct declaration *declared = &signature->at[setting->index];
    const struct object *object = declared->kind == DECLARED_VALUE ? NULL : setting->object;
    if (object && object->references <= 0)
        check_released(checker, object, declared->kind == DECLARED_UNKNOWN ? USE_UNSURE : USE_PLAIN, NULL);
    else if (object && object->context != setting->kernel->object.context)
        finding_say(raise_setting(checker, setting, SEVERITY_ERROR, CL_INVALID_CONTEXT, 0),
                    "was given %s of %s, but the kernel belongs to %s", object_describe(object).string,
                    object_describe(&object->context->object).string,
                    object_describe(&setting->kernel->object.context->object).string);
    check_against_declaration(checker, setting, declared);
    if (checker->failure == CL_INVALID_ARG_SIZE || checker->failure == CL_INVALID_ARG_VALUE)
        finding_say(raise_setting(checker, setting, SEVERITY_ERROR, checker->failure, ONLY_IF_REFUSED),
                    "does not take %s with a size of %s", setting->value ? "this value" : "NULL",
                    phrase_bytes(setting->size).string);
}

static void raise_unset(struct checker *checker, const struct launch *launch, unsigned first)
{
    const struct signature *signature = launch->kernel->signature;
    struct finding *finding =
        checker_raise(checker, (struct violation){RULE_KERNEL_ARG, SEVERITY_ERROR, CL_INVALID_KERNEL_ARGS,
                                                  MAY_CRASH | (object_unseen_calls ? ONLY_IF_REFUSED : 0),
                                                  finding_launch_site(launch)});
    finding_say(finding, "%s of kernel \"%s\" was never set", signature_label(signature, first).string,
                signature->name);
    for (unsigned i = first + 1; finding && i < signature->count; i++)
        if (launch->arguments[i].passed == PASSED_NOTHING)
            finding_detail(finding, "nor was %s", signature_label(signature, i).string);
}

/* Its clSetKernelArg has been reported. A driver that accepted it there fails or crashes here. */
static void check_accepted_object(struct checker *checker, const struct launch *launch, unsigned index)
{
    const struct signature *signature = launch->kernel->signature;
    const struct argument *argument = &launch->arguments[index];
    enum object_kind wanted = wanted_kind(&signature->at[index]);
    bool stranger = argument->passed == PASSED_VALUE && !object_unseen_calls;
    bool wrong_kind = argument->passed == PASSED_OBJECT
                          ? argument->object->kind != wanted && !argument->object->retired
                          : argument->passed == PASSED_NULL && wanted != KIND_BUFFER;
    if (wanted == KIND_COUNT || !(stranger || wrong_kind))
        return;
    struct violation violation = {
        RULE_KERNEL_ARG,      stranger ? SEVERITY_WARNING : SEVERITY_ERROR, CL_INVALID_MEM_OBJECT,
        MAY_CRASH | EXHAUSTS, checker_argument_site(launch, index),         index};
    finding_say(checker_raise(checker, violation),
                "%s of kernel \"%s\" was given a value that is no %s of this program",
                signature_label(signature, index).string, signature->name,
                stranger ? "handle" : object_kind_name(wanted));
}

/* Whether a released object is still what the kernel would get. */
static bool is_stale(const struct launch *launch, const struct argument *argument)
{
    const struct object *object = argument->object;
    if (!object || object->references > 0)
        return false;
    if (object->kind != KIND_ALLOCATION)
        return true;
    /* An enqueued free is sure to come first only on its own in-order queue. */
    uint64_t freed_on = ((const struct memory *)object)->freed_on_queue;
    if (freed_on && (freed_on != launch->queue->object.number || !launch->queue->in_order))
        return false;
    const void *address;
    memcpy(&address, argument->start, sizeof address);
    return !memory_containing(address);
}

static void raise_race(struct checker *checker, const struct launch *launch, unsigned index)
{
    const struct signature *signature = launch->kernel->signature;
    const struct argument *argument = &launch->arguments[index];
    struct site theirs = checker_argument_site(launch, index), ours = theirs;
    struct finding *finding =
        checker_raise(checker, (struct violation){RULE_KERNEL_RACE, SEVERITY_WARNING, .culprit = theirs});
    finding_say(finding, "thread %u changed %s of kernel \"%s\" after thread %u had set it for a launch",
                argument->thread, signature_label(signature, index).string, signature->name,
                argument->displaced);
    ours.stack = argument->displaced_stack;
    finding_relate(finding, "set", ours);
    finding_relate(finding, "launched", finding_launch_site(launch));
}

void check_arguments(struct checker *checker, const struct launch *launch)
{
    bool unset = false;
    for (unsigned i = 0; i < launch->kernel->signature->count; i++) {
        const struct argument *argument = &launch->arguments[i];
        if (argument->passed == PASSED_NOTHING && !unset)
            raise_unset(checker, launch, i);
        unset |= argument->passed == PASSED_NOTHING;
        if (is_stale(launch, argument))
            check_released(checker, argument->object, kernel_unseen_settings ? USE_UNSURE : USE_PLAIN,
                           launch);
        check_accepted_object(checker, launch, i);
        if (argument->displaced == thread_number())
            raise_race(checker, launch, i);
    }
}
