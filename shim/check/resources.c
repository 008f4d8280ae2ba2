/* What a launch needs of the device's scarce resources, against the limits. */
#include "check/checks.h"

#include <inttypes.h>

enum counted { READ_IMAGES, WRITE_IMAGES, SAMPLERS, CONSTANT_ARGUMENTS, COUNTED_KINDS };

struct demand {
    uint64_t local, parameters;
    unsigned local_count, first_local, largest_local, largest_value;
    unsigned counts[COUNTED_KINDS + 1];
};

static enum counted counted_as(const struct declaration *declared, const struct argument *argument)
{
    const struct object *object = declared->kind == DECLARED_UNKNOWN ? argument->object : NULL;
    if (declared->kind == DECLARED_IMAGE)
        return declared->read_only ? READ_IMAGES : WRITE_IMAGES;
    if (object && object->kind == KIND_IMAGE)
        return argument_memory(argument)->flags & CL_MEM_WRITE_ONLY ? WRITE_IMAGES : READ_IMAGES;
    if (declared->kind == DECLARED_SAMPLER || (object && object->kind == KIND_SAMPLER))
        return SAMPLERS;
    return declared->kind == DECLARED_CONSTANT ? CONSTANT_ARGUMENTS : COUNTED_KINDS;
}

static struct demand add_up(const struct launch *launch)
{
    const struct signature *signature = launch->kernel->signature;
    const struct argument *arguments = launch->arguments;
    struct demand demand = {0};
    size_t largest_value = 0;
    for (unsigned i = 0; i < signature->count; i++) {
        size_t size = arguments[i].size;
        if (arguments[i].passed == PASSED_LOCAL) {
            demand.local = capped_add(demand.local, size);
            demand.first_local = demand.local_count ? demand.first_local : i;
            if (!demand.local_count++ || size > arguments[demand.largest_local].size)
                demand.largest_local = i;
            size = sizeof(void *);
        }
        if (size >= largest_value) {
            largest_value = size;
            demand.largest_value = i;
        }
        demand.parameters = capped_add(demand.parameters, size);
        demand.counts[counted_as(&signature->at[i], &arguments[i])]++;
    }
    return demand;
}

static void describe_local(struct finding *finding, const struct launch *launch, uint64_t fixed,
                           uint64_t total)
{
    const struct signature *signature = launch->kernel->signature;
    for (unsigned i = 0; i < signature->count; i++)
        if (launch->arguments[i].passed == PASSED_LOCAL)
            finding_detail_at(finding, launch->arguments[i].stack, "%s: %s, %.0f%%, set",
                              signature_label(signature, i).string,
                              phrase_bytes(launch->arguments[i].size).string,
                              100.0 * (double)launch->arguments[i].size / (double)total);
    finding_detail(finding, "static use, by the kernel's local variables and the driver: %s",
                   phrase_bytes(fixed).string);
    finding_detail(finding,
                   "this is no leak: local memory is never freed by the host; each work-group gets it anew, "
                   "and only this launch's sizes count");
    finding_relate(finding, "launched", finding_launch_site(launch));
}

static void check_local(struct checker *checker, const struct launch *launch, const struct demand *demand)
{
    uint64_t limit = checker->limits->local_memory, fixed = launch->facts->local_memory;
    /* NVIDIA's own count starts at 1 byte, so arguments that fill the limit exactly fail there. */
    if (!fixed && checker->limits->from_file && strstr(checker->limits->name, "NVIDIA"))
        fixed = 1;
    uint64_t alignment = demand->local_count ? launch->kernel->signature->at[demand->first_local].size : 0;
    if (alignment && fixed <= limit)
        fixed = (fixed + alignment - 1) / alignment * alignment;
    uint64_t total = capped_add(fixed, demand->local);
    if (!limit || capped_add(total, (uint64_t)WIDEST_ALIGNMENT * demand->local_count) <= limit)
        return;
    struct site culprit =
        fixed > limit ? checker_build_site(launch) : checker_argument_site(launch, demand->largest_local);
    struct finding *finding = checker_raise(
        checker, (struct violation){RULE_LOCAL_MEMORY, SEVERITY_ERROR, .culprit = culprit,
                                    .flags = EXHAUSTS | (total > limit ? MAY_CRASH : ONLY_IF_REFUSED)});
    if (!finding)
        return;
    finding_say(finding, "kernel \"%s\" needs %s of local memory%s; %s has %s", culprit.kernel,
                phrase_bytes(total).string, total > limit ? "" : ", and padding between the arguments",
                checker_device(checker).string, phrase_bytes(limit).string);
    describe_local(finding, launch, fixed, total);
    if (fixed > limit)
        finding_next(finding, "make the kernel's local arrays smaller");
}

static const struct memory *constant_at(const struct launch *launch, unsigned index)
{
    bool is_constant = launch->kernel->signature->at[index].kind == DECLARED_CONSTANT;
    return is_constant ? argument_memory(&launch->arguments[index]) : NULL;
}

/* Returns whether each is within the limit. */
static bool check_constant_sizes(struct checker *checker, const struct launch *launch)
{
    const struct signature *signature = launch->kernel->signature;
    uint64_t limit = checker->limits->constant_buffer;
    bool all_fit = true;
    for (unsigned i = 0; i < signature->count; i++) {
        const struct memory *memory = constant_at(launch, i);
        if (!memory || memory->size <= limit)
            continue;
        all_fit = false;
        struct finding *finding = checker_raise(
            checker, (struct violation){RULE_CONSTANT_MEMORY, SEVERITY_WARNING, .flags = EXHAUSTS,
                                        .culprit = checker_argument_site(launch, i), .variant = i});
        finding_say(finding,
                    "constant %s of kernel \"%s\" has %s; %s allows %s (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)",
                    signature_label(signature, i).string, signature->name, phrase_bytes(memory->size).string,
                    checker_device(checker).string, phrase_bytes(limit).string);
        finding_detail_at(finding, memory->object.created, "%s was created",
                          object_describe(&memory->object).string);
    }
    return all_fit;
}

/* A buffer that is passed twice counts once. */
static uint64_t constant_share(const struct launch *launch, unsigned index)
{
    const struct memory *memory = constant_at(launch, index);
    for (unsigned i = 0; memory && i < index; i++)
        if (constant_at(launch, i) == memory)
            return 0;
    return memory ? memory->size : 0;
}

static void check_constant_total(struct checker *checker, const struct launch *launch)
{
    const struct signature *signature = launch->kernel->signature;
    uint64_t limit = checker->limits->constant_buffer, total = 0;
    unsigned tipping = 0;
    for (unsigned i = 0; i < signature->count; i++) {
        tipping = total <= limit ? i : tipping;
        total = capped_add(total, constant_share(launch, i));
    }
    if (total <= limit)
        return;
    struct finding *finding =
        checker_raise(checker, (struct violation){RULE_CONSTANT_MEMORY, SEVERITY_WARNING, .flags = EXHAUSTS,
                                                  .culprit = checker_argument_site(launch, tipping),
                                                  .variant = signature->count});
    finding_say(finding,
                "the constant arguments of kernel \"%s\" have %s together; %s allows %s "
                "(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)",
                signature->name, phrase_bytes(total).string, checker_device(checker).string,
                phrase_bytes(limit).string);
    for (unsigned i = 0; finding && i < signature->count; i++)
        if (constant_share(launch, i))
            finding_detail_at(finding, constant_at(launch, i)->object.created, "%s: %s, created",
                              signature_label(signature, i).string,
                              phrase_bytes(constant_share(launch, i)).string);
    finding_detail(finding,
                   "OpenCL states the limit for each buffer, but some devices have only that much for all");
    finding_relate(finding, "launched", finding_launch_site(launch));
    finding_next(finding, "declare the largest as global const instead");
}

static void check_count(struct checker *checker, const struct launch *launch, enum counted kind,
                        unsigned count, uint64_t limit)
{
    static const char *const nouns[] = {"images to read", "images to write", "samplers",
                                        "constant arguments"};
    static const char *const queries[] = {"READ_IMAGE_ARGS", "WRITE_IMAGE_ARGS", "SAMPLERS", "CONSTANT_ARGS"};
    const struct signature *signature = launch->kernel->signature;
    unsigned index = 0;
    for (uint64_t seen = 0;
         (seen += counted_as(&signature->at[index], &launch->arguments[index]) == kind) <= limit;)
        index++;
    if (launch->arguments[index].passed == PASSED_NOTHING)
        return;
    struct finding *finding = checker_raise(
        checker,
        (struct violation){kind == CONSTANT_ARGUMENTS ? RULE_CONSTANT_MEMORY : RULE_IMAGE_COUNT,
                           SEVERITY_WARNING, .flags = EXHAUSTS,
                           .culprit = checker_argument_site(launch, index), .variant = (kind + 1) << 16});
    finding_say(finding, "kernel \"%s\" has %u %s; %s allows %" PRIu64 " (CL_DEVICE_MAX_%s)", signature->name,
                count, nouns[kind], checker_device(checker).string, limit, queries[kind]);
    finding_detail(finding, "%s is the first one too many", signature_label(signature, index).string);
}

static void check_parameters(struct checker *checker, const struct launch *launch,
                             const struct demand *demand)
{
    const struct signature *signature = launch->kernel->signature;
    uint64_t limit = checker->limits->parameter_bytes;
    if (!limit || demand->parameters <= limit)
        return;
    struct finding *finding = checker_raise(
        checker,
        (struct violation){RULE_KERNEL_ARG, SEVERITY_WARNING, CL_INVALID_KERNEL_ARGS, EXHAUSTS | UNSURE,
                           checker_argument_site(launch, demand->largest_value), signature->count});
    finding_say(finding,
                "the arguments of kernel \"%s\" take %s; %s allows %s (CL_DEVICE_MAX_PARAMETER_SIZE)",
                signature->name, phrase_bytes(demand->parameters).string, checker_device(checker).string,
                phrase_bytes(limit).string);
    finding_detail(finding, "the largest is %s, with %s",
                   signature_label(signature, demand->largest_value).string,
                   phrase_bytes(launch->arguments[demand->largest_value].size).string);
    finding_next(finding, "pass large structures in a buffer");
}

void check_resources(struct checker *checker, const struct launch *launch)
{
    const struct limits *limits = checker->limits;
    struct demand demand = add_up(launch);
    check_local(checker, launch, &demand);
    check_parameters(checker, launch, &demand);
    const uint64_t allowed[] = {limits->read_images, limits->write_images, limits->samplers,
                                limits->constant_arguments};
    for (enum counted kind = 0; kind < COUNTED_KINDS; kind++)
        if (allowed[kind] && demand.counts[kind] > allowed[kind])
            check_count(checker, launch, kind, demand.counts[kind], allowed[kind]);
    unsigned constants = limits->constant_buffer ? demand.counts[CONSTANT_ARGUMENTS] : 0;
    if (constants && check_constant_sizes(checker, launch) && constants > 1)
        check_constant_total(checker, launch);
}
