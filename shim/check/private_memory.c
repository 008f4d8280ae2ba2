/* The private memory of a work-item against what GPUs give, and of a group against a CPU thread's stack. */
#include "base/driver_stacks.h"
#include "check/checks.h"

#include <inttypes.h>

enum {
    /* No query gives a limit on private memory. This is NVIDIA's, and the largest known. */
    PRIVATE_LIMIT = 512 * 1024,
    PRIVATE_SUSPICIOUS = 16 * 1024,
    SURVEY_MARGIN = 4, /* the survey has only the largest array */
};

/* The work-items that share a stack; 0 on a driver that keeps their arrays elsewhere. Left to choose in one
 * dimension, PoCL takes at least the largest divisor of the global size up to this. */
static uint64_t items_on_stack(const struct launch *launch)
{
    const struct device *device = launch->queue->device;
    const struct work *work = &launch->work;
    uint64_t items = device->traits->overflows_stack;
    if (items && !work->has_local && work->dimensions == 1 && device->compute_units &&
        work->global[0] > device->compute_units) {
        uint64_t share = work->global[0] / device->compute_units;
        return share < device->limits.work_group ? share : device->limits.work_group;
    }
    for (unsigned i = 0; items && work->has_local && i < work->dimensions; i++)
        items = capped_multiply(items, work->local[i]);
    return items;
}

static struct finding *raise_private(struct checker *checker, const struct launch *launch, unsigned flags)
{
    const struct outline_details *details = launch->facts->outline ? launch->facts->outline->details : NULL;
    struct finding *finding = checker_raise(checker, (struct violation){RULE_PRIVATE_MEMORY, SEVERITY_WARNING,
                                                                        .culprit = checker_build_site(launch),
                                                                        .flags = EXHAUSTS | flags});
    if (details && *details->kernel.largest_array)
        finding_detail(finding, "its largest private array is %s", details->kernel.largest_array);
    if (finding)
        finding_relate(finding, "launched", finding_launch_site(launch));
    return finding;
}

static void check_stack(struct checker *checker, const struct launch *launch, uint64_t size)
{
    uint64_t items = items_on_stack(launch), stack = driver_stacks_usual_bytes();
    while (!launch->work.has_local && capped_multiply(items, size) >= stack && launch->work.global[0] % items)
        items--;
    uint64_t total = capped_multiply(items, size);
    if (total < stack)
        return;
    struct finding *finding = raise_private(checker, launch, MAY_CRASH);
    finding_say(finding,
                "kernel \"%s\" has %s of private arrays for each work-item, and so %s for a group of %" PRIu64
                "; %s keeps them on a thread's stack of %s",
                launch->kernel->signature->name, phrase_bytes(size).string, phrase_bytes(total).string, items,
                checker_device(checker).string, phrase_bytes(stack).string);
    if (!launch->work.has_local)
        finding_detail(finding,
                       "the local size is left to the driver, which may choose a larger group still");
    finding_next(
        finding,
        "use smaller groups, move the arrays into a global buffer, or raise the stack limit (ulimit -s)");
}

static void check_item(struct checker *checker, const struct launch *launch, uint64_t size, bool is_declared)
{
    struct finding *finding =
        raise_private(checker, launch, size >= PRIVATE_LIMIT ? MAY_CRASH : ONLY_IF_REFUSED);
    finding_say(finding, "kernel \"%s\" needs %s of private memory for each work-item %s%s",
                launch->kernel->signature->name, phrase_bytes(size).string,
                is_declared ? "by its source" : "on ", is_declared ? "" : checker_device(checker).string);
    finding_detail(finding,
                   "OpenCL states no limit; NVIDIA's is %d bytes, and less when the card's memory is short",
                   PRIVATE_LIMIT);
}

/* PoCL reports no real figure, and Intel's CPU runtime that of all the work-items which it runs as one. */
bool check_private_memory(struct checker *checker, const struct launch *launch)
{
    const struct outline *outline = launch->facts->outline;
    uint64_t reported = launch->facts->private_memory,
             guess = outline ? SURVEY_MARGIN * outline->largest_array : 0;
    bool is_cpu = launch->queue->device->is_cpu, is_believed = !is_cpu && reported >= PRIVATE_SUSPICIOUS;
    if (outline && !outline->was_asked && !is_believed && (guess || reported >= PRIVATE_LIMIT) &&
        (guess >= PRIVATE_LIMIT || reported >= PRIVATE_LIMIT ||
         capped_multiply(guess, items_on_stack(launch)) >= driver_stacks_usual_bytes()))
        return false;
    bool is_declared = !is_believed && outline && outline->details;
    uint64_t size = is_declared ? (uint64_t)outline->details->kernel.private_bytes : reported;
    if (is_declared && size < PRIVATE_LIMIT)
        check_stack(checker, launch, size);
    if (size >= PRIVATE_SUSPICIOUS && (size >= PRIVATE_LIMIT || checker->failure))
        check_item(checker, launch, size, is_declared);
    return true;
}
