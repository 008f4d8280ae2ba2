/* Objects that are used, or released again, after the program's last release. */
#include "check/checks.h"

#include "base/thread.h"

static const cl_int invalid_codes[KIND_COUNT] = {
    [KIND_CONTEXT] = CL_INVALID_CONTEXT,   [KIND_QUEUE] = CL_INVALID_COMMAND_QUEUE,
    [KIND_BUFFER] = CL_INVALID_MEM_OBJECT, [KIND_IMAGE] = CL_INVALID_MEM_OBJECT,
    [KIND_SAMPLER] = CL_INVALID_SAMPLER,   [KIND_PROGRAM] = CL_INVALID_PROGRAM,
    [KIND_KERNEL] = CL_INVALID_KERNEL,     [KIND_EVENT] = CL_INVALID_EVENT,
};

static const char *const release_calls[KIND_COUNT] = {
    "clReleaseContext", "clReleaseCommandQueue",     "clReleaseMemObject", "clReleaseMemObject",
    "clSVMFree",        "clReleaseSampler",          "clReleaseProgram",   "clReleaseKernel",
    "clReleaseEvent",   "clReleaseCommandBufferKHR",
};

/* While its children live an object does too, and a query on a child may have given its handle. The driver
 * also keeps a program for its build's callback, and a queue for that of clEnqueueSVMFree. */
static bool is_certainly_gone(const struct object *object, enum use use, const struct launch *launch)
{
    if (use == USE_UNSURE || (object_unseen_calls && !launch))
        return false;
    bool kept_for_callback =
        thread_state.in_callback && (object->kind == KIND_PROGRAM || object->kind == KIND_QUEUE);
    return use == USE_RELEASE || (object->retired && !kept_for_callback);
}

void check_released(struct checker *checker, const struct object *object, enum use use,
                    const struct launch *launch)
{
    bool certain = is_certainly_gone(object, use, launch);
    /* A launch may never follow a freed SVM pointer. */
    bool harmless_so_far = launch && object->kind == KIND_ALLOCATION;
    struct site release = {.call = release_calls[object->kind], .stack = object->released};
    if (object->kind == KIND_ALLOCATION && ((const struct memory *)object)->freed_on_queue)
        release.call = "clEnqueueSVMFree";
    release.kernel = launch ? launch->kernel->signature->name : NULL;
    struct finding *finding = checker_raise(
        checker, (struct violation){RULE_RELEASED_OBJECT, harmless_so_far ? SEVERITY_WARNING : SEVERITY_ERROR,
                                    invalid_codes[object->kind], certain ? MAY_CRASH : ONLY_IF_REFUSED,
                                    release, (uintptr_t)stack_for_report(checker->here)});
    if (!finding)
        return;
    finding_say(finding, "%s ", object_describe(object).string);
    if (launch) {
        unsigned index = 0;
        while (launch->arguments[index].object != object)
            index++;
        finding_say(finding, "was released while it was still %s of kernel \"%s\"",
                    signature_label(launch->kernel->signature, index).string, release.kernel);
    } else if (use == USE_RELEASE) {
        finding_say(finding, "is released twice");
    } else {
        finding_say(finding, "is passed to %s after its last release", checker->call);
    }
    finding_relate(finding, "created", (struct site){.call = object->call, .stack = object->created});
    finding_relate(finding, "used", launch ? finding_launch_site(launch) : checker_site(checker));
}
