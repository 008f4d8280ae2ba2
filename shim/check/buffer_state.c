/* Whether the memory that a launch reads is ready for it: written, and not mapped by the host. */
#include "check/checks.h"

static bool may_be_written_here(const struct launch *launch, const struct memory *memory)
{
    const struct signature *signature = launch->kernel->signature;
    for (unsigned i = 0; i < signature->count; i++) {
        const struct memory *other = argument_memory(&launch->arguments[i]);
        if (other && other->root == memory->root && !signature->at[i].read_only &&
            !(other->flags & CL_MEM_READ_ONLY))
            return true;
    }
    return false;
}

/* The mirror image of an output that is CL_MEM_READ_ONLY. */
static bool has_write_only_input(const struct launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->signature->count; i++) {
        const struct memory *memory = argument_memory(&launch->arguments[i]);
        if (memory && memory->flags & CL_MEM_WRITE_ONLY && memory->contents)
            return true;
    }
    return false;
}

static void say_misflagged(struct finding *finding, const struct launch *launch, unsigned index)
{
    const struct signature *signature = launch->kernel->signature;
    const struct memory *memory = argument_memory(&launch->arguments[index]);
    bool is_sure = launch_source_writes(launch, index);
    finding_say(finding,
                "%s, of %s, was created CL_MEM_READ_ONLY and never filled, but %s %s of kernel \"%s\"",
                object_describe(&memory->object).string, phrase_bytes(memory->size).string,
                is_sure ? "is written as" : "seems to be an output, as",
                signature_label(signature, index).string, signature->name);
    finding_detail(
        finding,
        "the flags say what kernels do, not the host; a kernel's write to such a buffer is undefined");
    finding_next(
        finding,
        "change its flags to CL_MEM_WRITE_ONLY or CL_MEM_READ_WRITE; the host can read it either way");
}

static bool check_unwritten(struct checker *checker, const struct launch *launch, unsigned index)
{
    const struct signature *signature = launch->kernel->signature;
    const struct memory *memory = argument_memory(&launch->arguments[index]);
    const struct outline *outline = launch->facts->outline;
    bool may_be_output = !signature->at[index].read_only && memory->flags & CL_MEM_READ_ONLY;
    if (may_be_output && outline && !outline->was_asked)
        return false;
    struct finding *finding =
        checker_raise(checker, (struct violation){RULE_UNWRITTEN_BUFFER, SEVERITY_WARNING,
                                                  .culprit = checker_creation_site(launch, index)});
    if (!finding)
        return true;
    bool is_only_read = outline && outline->details && outline->details->at[index].uses & USE_AS_NUMBER;
    if (may_be_output &&
        (launch_source_writes(launch, index) ||
         (!is_only_read && (launch_may_write(launch, index) || has_write_only_input(launch))))) {
        say_misflagged(finding, launch, index);
    } else {
        finding_say(finding, "nothing has written %s, of %s, which is read-only %s of kernel \"%s\"",
                    object_describe(&memory->object).string, phrase_bytes(memory->size).string,
                    signature_label(signature, index).string, signature->name);
        finding_detail(finding, "its contents are undefined, which matters if the kernel reads it");
    }
    finding_relate(finding, "used", finding_launch_site(launch));
    return true;
}

static bool is_empty(const struct work *work)
{
    bool empty = !work->has_global;
    for (unsigned i = 0; !empty && i < work->dimensions; i++)
        empty = !work->global[i];
    return empty;
}

/* The behaviour is undefined only if the kernel reads or writes the object. */
static void raise_mapped(struct checker *checker, const struct launch *launch, unsigned index,
                         struct mapped_range map)
{
    const struct signature *signature = launch->kernel->signature;
    struct site mapping = {.call = map.call, .stack = map.stack, .kernel = signature->name};
    bool touched = index < 64 && launch->kernel->sure_accesses >> index & 1;
    struct finding *finding = checker_raise(
        checker, (struct violation){RULE_TRANSFER_RANGE, touched ? SEVERITY_ERROR : SEVERITY_WARNING,
                                    .culprit = mapping, .variant = 1 + !touched});
    if (!finding)
        return;
    finding_say(finding, "%s is still mapped for writing when kernel \"%s\" is launched with it as %s",
                object_describe(launch->arguments[index].object).string, signature->name,
                signature_label(signature, index).string);
    finding_detail(finding, "%s are mapped; the kernel may not see what the host wrote there",
                   phrase_bytes(map.end - map.start).string);
    if (!touched)
        finding_detail(finding, "not proven: this is legal if the kernel never reads or writes it");
    finding_relate(finding, "used", finding_launch_site(launch));
    finding_next(finding, "call clEnqueueUnmapMemObject before the launch");
}

bool check_inputs(struct checker *checker, const struct launch *launch)
{
    /* Behind a user event, the write or the unmap may yet come, on another queue. */
    if (launch->blocked || checker->failure || is_empty(&launch->work))
        return true;
    for (unsigned i = 0; i < launch->kernel->signature->count; i++) {
        struct memory *memory = argument_memory(&launch->arguments[i]);
        struct mapped_range map;
        if (!memory || memory->object.retired)
            continue;
        if (memory_find_write_map(memory, &map))
            raise_mapped(checker, launch, i, map);
        else if (memory->size && !memory_written_bytes(memory) && !object_unseen_calls &&
                 !may_be_written_here(launch, memory) && !check_unwritten(checker, launch, i))
            return false;
    }
    return true;
}
