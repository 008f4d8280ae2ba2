/* Whether a buffer's size and contents fit the elements that the kernel takes. */
#include "check/checks.h"

#include "check/misfit.h"
#include "model/upload.h"

#include <inttypes.h>

static uint64_t count_passed(const struct argument *argument)
{
    return argument->passed == PASSED_VALUE ? misfit_count_in(argument->start, argument->size) : 0;
}

static bool may_be_misfit(const struct outline_parameter *parameter, const struct memory *memory,
                          uint64_t count)
{
    if (parameter->is_struct)
        return count > 1 && memory->size > count && memory->size % count == 0;
    return memory->size == capped_multiply(count, parameter->host_size) ||
           (memory->sample_kind == SAMPLE_ROUND_DOUBLES && parameter->is_float &&
            memory->size == capped_multiply(count, 2 * (uint64_t)parameter->size));
}

/* Whether the buffer has a whole, and for a built-in type the wrong, number of bytes for each work-item. */
static bool has_suspect_size(const struct launch *launch, unsigned index, const struct memory *memory)
{
    const struct outline_parameter *parameter = &launch->facts->outline->at[index];
    uint64_t items = launch->work.global[0];
    bool is_enough = !parameter->host_size || memory->size >= capped_multiply(items, parameter->size);
    if (!parameter->is_struct && is_enough && memory->sample_kind != SAMPLE_ROUND_DOUBLES)
        return false;
    bool found = may_be_misfit(parameter, memory, items);
    for (unsigned i = 0; !found && i < launch->kernel->signature->count; i++) {
        uint64_t count = count_passed(&launch->arguments[i]);
        found = count < items && count > items / 2 && may_be_misfit(parameter, memory, count);
    }
    return found;
}

static bool is_linear(const struct work *work)
{
    return work->dimensions == 1 && work->has_global && !work->offset[0];
}

/* The elements that the launch is sure to use, or 0. */
static uint64_t elements_used(const struct launch *launch, const struct protocol_parameter *parameter)
{
    if (!(parameter->uses & USE_OWN_ELEMENT) || !is_linear(&launch->work))
        return 0;
    uint64_t items = launch->work.global[0];
    uint64_t bound = parameter->bound >= 0 ? count_passed(&launch->arguments[parameter->bound]) : items;
    return bound < items ? bound : items;
}

static void check_element_size(struct checker *checker, const struct launch *launch, unsigned index)
{
    const struct protocol_parameter *parameter = &launch->facts->outline->details->at[index];
    const struct memory *memory = argument_memory(&launch->arguments[index]);
    struct misfit misfit = {
        launch->kernel->signature, index, memory->size, parameter->size, parameter->fields,
        parameter->host_sizes};
    uint64_t count = elements_used(launch, parameter);
    if (memory->size >= capped_multiply(count, parameter->size) || !misfit_holds(&misfit, count))
        return;
    struct finding *finding =
        checker_raise(checker, (struct violation){RULE_DATA_LAYOUT, SEVERITY_WARNING,
                                                  .culprit = checker_creation_site(launch, index)});
    if (!finding)
        return;
    misfit_describe(finding, &misfit);
    finding_detail(finding,
                   "%" PRIu64 " work-items each use the element with their own number, so those from %" PRIu64
                   " on are outside the buffer",
                   count, memory->size / parameter->size);
    finding_relate(finding, "used", finding_launch_site(launch));
}

static bool is_passed_again(const struct launch *launch, unsigned index)
{
    for (unsigned i = 0; i < launch->kernel->signature->count; i++)
        if (i != index && launch->arguments[i].object == launch->arguments[index].object)
            return true;
    return false;
}

/* A kernel may well move other data about as floats, or write over it before it reads. */
static bool computes_with(const struct launch *launch, unsigned index)
{
    const struct outline_details *details = launch->facts->outline->details;
    return !details->kernel.reinterprets && details->kernel.computes_floats &&
           (details->at[index].uses & (USE_AS_NUMBER | USE_OVERWRITTEN)) == USE_AS_NUMBER &&
           !is_passed_again(launch, index);
}

/* What the buffer seems to hold, if that is not what its parameter takes. */
static enum sample_kind strange_contents(const struct launch *launch, unsigned index,
                                         const struct memory *memory)
{
    const struct outline_parameter *parameter = &launch->facts->outline->at[index];
    enum sample_kind kind = memory->sample_kind;
    bool may_differ =
        parameter->is_float && (kind == SAMPLE_INTEGERS || parameter->lane_bytes == sizeof(float));
    return may_differ && !launch->blocked ? kind : SAMPLE_ANYTHING;
}

static void raise_contents(struct checker *checker, const struct launch *launch, unsigned index)
{
    const struct signature *signature = launch->kernel->signature;
    struct memory *memory = argument_memory(&launch->arguments[index]);
    struct finding *finding = checker_raise(
        checker, (struct violation){RULE_DATA_LAYOUT, SEVERITY_WARNING,
                                    .culprit = checker_creation_site(launch, index), .variant = 1});
    if (!finding)
        return;
    struct upload upload = upload_last(memory);
    bool has_integers = upload.sample.kind == SAMPLE_INTEGERS;
    finding_say(finding, "%s seems to hold %s, such as %.7g, but %s of kernel \"%s\" has elements of type %s",
                object_describe(&memory->object).string, has_integers ? "integers" : "doubles",
                upload.sample.example, signature_label(signature, index).string, signature->name,
                signature_element_type(&signature->at[index]).string);
    finding_detail(finding,
                   has_integers
                       ? "as floating-point numbers, all that were sampled are 0, denormal or NaN"
                       : "a double takes 8 bytes and a float 4, so the kernel reads each half as a number");
    if (upload.stack)
        finding_relate(finding, "uploaded",
                       (struct site){.call = "clEnqueueWriteBuffer", .stack = upload.stack});
    finding_relate(finding, "used", finding_launch_site(launch));
    finding_next(finding,
                 "convert the data on the host, as numpy's astype does, or change the parameter's type");
}

/* Programs fill lent memory after the creation, with no map. */
static bool still_holds(struct memory *memory, enum sample_kind contents)
{
    bool holds = !memory->host || sample_take(memory->host, memory->size).kind == contents;
    if (!holds)
        memory->sample_kind = SAMPLE_ANYTHING;
    return holds;
}

bool check_elements(struct checker *checker, const struct launch *launch, unsigned index)
{
    const struct outline *outline = launch->facts->outline;
    struct memory *memory = argument_memory(&launch->arguments[index]);
    if (!memory || memory->object.kind != KIND_BUFFER)
        return true;
    enum sample_kind contents = strange_contents(launch, index, memory);
    bool is_strange = contents && contents != SAMPLE_ROUND_DOUBLES;
    if (!outline->was_asked)
        return !is_strange && !(is_linear(&launch->work) && has_suspect_size(launch, index, memory));
    if (!outline->details)
        return true;
    check_element_size(checker, launch, index);
    const struct protocol_parameter *parameter = &outline->details->at[index];
    is_strange |=
        contents && memory->size == capped_multiply(elements_used(launch, parameter), 2 * parameter->size);
    if (is_strange && computes_with(launch, index) && still_holds(memory, contents))
        raise_contents(checker, launch, index);
    return true;
}
