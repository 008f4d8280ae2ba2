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

static void raise_unwritten(struct checker *checker, const struct launch *launch, unsigned index)
{
    const struct signature *signature = launch->kernel->signature;
    const struct memory *memory = argument_memory(&launch->arguments[index]);
    struct site creation = {
        .call = memory->object.call, .stack = memory->object.created, .kernel = signature->name};
    struct finding *finding = checker_raise(
        checker, (struct violation){RULE_UNWRITTEN_BUFFER, SEVERITY_WARNING, .culprit = creation});
    if (!finding)
        return;
    finding_say(finding, "nothing has written %s, of %s, which is read-only %s of kernel \"%s\"",
                object_describe(&memory->object).string, phrase_bytes(memory->size).string,
                signature_label(signature, index).string, signature->name);
    finding_detail(finding, "its contents are undefined, which matters if the kernel reads it");
    if (launch_may_write(launch, index))
        finding_detail(finding,
                       "the kernel has no other output; if it writes this one, that too is undefined "
                       "for CL_MEM_READ_ONLY");
    finding_relate(finding, "used", finding_launch_site(launch));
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
                         struct write_map map)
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

void check_inputs(struct checker *checker, const struct launch *launch)
{
    /* Behind a user event, the write or the unmap may yet come, on another queue. */
    if (launch->blocked || checker->failure || is_empty(&launch->work))
        return;
    for (unsigned i = 0; i < launch->kernel->signature->count; i++) {
        struct memory *memory = argument_memory(&launch->arguments[i]);
        struct write_map map;
        if (!memory || memory->object.retired)
            continue;
        if (memory_find_write_map(memory, &map))
            raise_mapped(checker, launch, i, map);
        else if (memory->size && !memory_written_bytes(memory) && !object_unseen_calls &&
                 !may_be_written_here(launch, memory))
            raise_unwritten(checker, launch, i);
    }
}
