/* The sizes of a launch, against the device and the compiled kernel. */
#include "check/checks.h"

#include <inttypes.h>

static struct finding *raise_work(struct checker *checker, const struct launch *launch,
                                  struct violation violation)
{
    violation.culprit = finding_launch_site(launch);
    struct finding *finding = checker_raise(checker, violation);
    finding_say(finding, "kernel \"%s\" is launched with ", launch->kernel->signature->name);
    if (finding && launch->work.dimensions - 1 < 3) {
        launch_add_work(&finding->details, &launch->work);
        strbuf_append(&finding->details, "", 1);
    }
    return finding;
}

static void check_global(struct checker *checker, const struct launch *launch)
{
    const struct work *work = &launch->work;
    const struct limits *limits = checker->limits;
    uint64_t most = limits->address_bits - 1 < 63 ? (UINT64_C(1) << limits->address_bits) - 1 : SIZE_MAX;
    bool empty = !work->has_global;
    for (unsigned i = 0; work->has_global && i < work->dimensions; i++) {
        empty |= !work->global[i];
        if (work->global[i] > most)
            finding_say(raise_work(checker, launch,
                                   (struct violation){RULE_WORK_SIZE, SEVERITY_ERROR,
                                                      CL_INVALID_GLOBAL_WORK_SIZE, .flags = EXHAUSTS}),
                        "a global size of %zu in dimension %u; %s counts only to %" PRIu64, work->global[i],
                        i, checker_device(checker).string, most);
        else if (work->offset[i] > most - work->global[i])
            finding_say(
                raise_work(checker, launch,
                           (struct violation){RULE_WORK_SIZE, SEVERITY_ERROR, CL_INVALID_GLOBAL_OFFSET,
                                              .flags = EXHAUSTS}),
                "an offset of %zu and a global size of %zu in dimension %u; %s counts only to %" PRIu64,
                work->offset[i], work->global[i], i, checker_device(checker).string, most);
    }
    /* From OpenCL 2.1 on, an empty launch is allowed and does nothing. */
    bool allowed = !limits->version || limits->version >= 210;
    if (empty)
        finding_say(
            raise_work(checker, launch,
                       (struct violation){RULE_WORK_SIZE, SEVERITY_WARNING, CL_INVALID_GLOBAL_WORK_SIZE,
                                          .flags = allowed ? ONLY_IF_REFUSED : 0}),
            "no work-items, which %s does not allow", checker_device(checker).string);
}

static void check_divisible(struct checker *checker, const struct launch *launch)
{
    const struct work *work = &launch->work;
    for (unsigned i = 0; work->has_global && i < work->dimensions; i++) {
        size_t global = work->global[i], local = work->local[i];
        if (!local || ((local & (local - 1)) ? global % local : global & (local - 1)) == 0)
            continue;
        /* An extension can allow what the device's version does not, so here only the build tells. */
        bool uniform_here = launch->kernel->non_uniform == SUPPORT_NO, elsewhere = checker->limits->from_file;
        if (elsewhere && launch->queue->device->limits.non_uniform == SUPPORT_NO)
            return;
        bool certain = uniform_here || (elsewhere && checker->limits->non_uniform == SUPPORT_NO);
        struct finding *finding =
            raise_work(checker, launch,
                       (struct violation){RULE_WORK_SIZE, SEVERITY_ERROR, CL_INVALID_WORK_GROUP_SIZE,
                                          .flags = certain ? ONCE_ANSWERED : ONLY_IF_REFUSED});
        finding_say(finding,
                    "a global size of %zu in dimension %u, which the local size of %zu does not divide, as "
                    "it must on %s",
                    global, i, local, checker_device(checker).string);
        if (global > SIZE_MAX / 2)
            finding_next(finding, "check the global size: it looks like a negative number");
        else
            finding_next(finding,
                         "round the global size up to %" PRIu64
                         ", and make the extra work-items return early",
                         capped_add(global, local - global % local));
        return;
    }
}

static bool check_group_on_device(struct checker *checker, const struct launch *launch, uint64_t total)
{
    const struct work *work = &launch->work;
    const struct limits *limits = checker->limits;
    for (unsigned i = 0; i < work->dimensions; i++) {
        if (!limits->work_items[i] || work->local[i] <= limits->work_items[i])
            continue;
        finding_say(
            raise_work(checker, launch,
                       (struct violation){RULE_WORK_GROUP_SIZE, SEVERITY_ERROR, CL_INVALID_WORK_ITEM_SIZE,
                                          .flags = EXHAUSTS | ONCE_ANSWERED}),
            "a local size of %zu in dimension %u; %s allows %" PRIu64 " (CL_DEVICE_MAX_WORK_ITEM_SIZES)",
            work->local[i], i, checker_device(checker).string, limits->work_items[i]);
        return false;
    }
    /* The limit that binds is the kernel's. AMD states 256 for the device, and up to 1024 for a kernel. */
    bool fits_kernel = !limits->from_file && total <= launch->facts->work_group;
    if (!limits->work_group || total <= limits->work_group || fits_kernel)
        return true;
    finding_say(raise_work(checker, launch,
                           (struct violation){RULE_WORK_GROUP_SIZE, SEVERITY_ERROR,
                                              CL_INVALID_WORK_GROUP_SIZE, .flags = EXHAUSTS | ONCE_ANSWERED}),
                "groups of %" PRIu64 " work-items; %s allows %" PRIu64 " (CL_DEVICE_MAX_WORK_GROUP_SIZE)",
                total, checker_device(checker).string, limits->work_group);
    return false;
}

static void check_group_on_kernel(struct checker *checker, const struct launch *launch, uint64_t total)
{
    const struct work *work = &launch->work;
    const struct kernel_facts *facts = launch->facts;
    bool as_required = true;
    for (unsigned i = 0; facts->required_group[0] && i < 3; i++)
        as_required &=
            work->has_local && facts->required_group[i] == (i < work->dimensions ? work->local[i] : 1);

    /* Drivers differ on whether they use the required size when none is given. */
    struct violation violation = {RULE_WORK_GROUP_SIZE, SEVERITY_ERROR, .code = CL_INVALID_WORK_GROUP_SIZE};
    violation.flags = work->has_local && total ? 0 : ONLY_IF_REFUSED;
    if (!as_required) {
        struct finding *finding = raise_work(checker, launch, violation);
        finding_say(finding, "a local size of %s, but declares reqd_work_group_size %s",
                    work->has_local ? phrase_sizes(work->local, work->dimensions).string : "NULL",
                    phrase_sizes(facts->required_group, 3).string);
        finding_next(finding, "launch it with the size that it requires, or drop the attribute");
    } else if (work->has_local && !total) {
        finding_say(raise_work(checker, launch, violation), "a local size of 0");
    } else if (work->has_local && facts->work_group && total > facts->work_group) {
        /* NVIDIA states 256 for every kernel, and runs larger groups if the registers suffice. */
        violation.severity = SEVERITY_WARNING;
        violation.flags = EXHAUSTS | ONCE_ANSWERED;
        struct finding *finding = raise_work(checker, launch, violation);
        finding_say(finding,
                    "groups of %" PRIu64
                    " work-items; as compiled for %s it is sure of only %zu (CL_KERNEL_WORK_GROUP_SIZE)",
                    total, checker_device(checker).string, facts->work_group);
        finding_detail(finding,
                       "the device allows %" PRIu64 ", but a kernel that needs many registers fits fewer",
                       checker->limits->work_group);
    }
}

void check_work(struct checker *checker, const struct launch *launch)
{
    const struct work *work = &launch->work;
    const struct limits *limits = checker->limits;
    if (work->dimensions - 1 >= 3) {
        if (!limits->from_file && (!work->dimensions || work->dimensions > limits->dimensions))
            finding_say(raise_work(checker, launch,
                                   (struct violation){RULE_WORK_SIZE, SEVERITY_ERROR,
                                                      .code = CL_INVALID_WORK_DIMENSION}),
                        "%u dimensions; %s allows 1 to %" PRIu64, work->dimensions,
                        checker_device(checker).string, limits->dimensions);
        return;
    }
    check_global(checker, launch);
    uint64_t total = 1;
    for (unsigned i = 0; i < work->dimensions; i++)
        total = capped_multiply(total, work->local[i]);
    bool fits = !work->has_local || check_group_on_device(checker, launch, total);
    if (fits && work->has_local)
        check_divisible(checker, launch);
    if (fits && !limits->from_file)
        check_group_on_kernel(checker, launch, total);
}
