/* Call sites whose objects pile up. A program that builds a large set and then works on it does not
 * count: the set must keep growing from one round of launches and waits to the next. */
#include "check/checks.h"

#include <inttypes.h>

enum {
    MANY = 256,
    MANY_ROUNDS = 64,
    BULKY_ROUNDS = 16,      /* enough when the site holds a quarter of the device */
    MANY_HEAVY = 64,        /* contexts and queues, whatever the rounds */
    MANY_UNWAITED = 100000, /* anything, in a program that never waits */
    MANY_LINGERING = 4,
};

static bool is_growing(const struct origin *origin)
{
    uint64_t live = origin->live, rounds = origin->rounds;
    if (origin->kind == KIND_CONTEXT || origin->kind == KIND_QUEUE)
        return live >= MANY_HEAVY;
    bool bulky = origin->ledger && origin->ledger->capacity && origin->bytes >= origin->ledger->capacity / 4;
    return live >= MANY_UNWAITED || (live >= MANY && rounds >= MANY_ROUNDS) ||
           (bulky && rounds >= BULKY_ROUNDS);
}

struct finding *check_describe_leak(const struct origin *origin, enum severity severity)
{
    struct finding *finding = finding_new(RULE_LEAK, severity, CERTAINTY_LIKELY,
                                          (struct site){.call = origin->call, .stack = origin->stack});
    finding_say(finding, "this call site holds %s",
                text_count(origin->live, object_kind_name(origin->kind)).string);
    if (origin->bytes)
        finding_say(finding, " with %s", text_bytes(origin->bytes).string);
    finding_say(finding, ", and keeps creating more");
    if (origin->rounds > 1)
        finding_detail(finding, "the number rose in %" PRIu64 " rounds of launching and waiting",
                       (uint64_t)origin->rounds);
    return finding;
}

void check_leak(const struct object *object)
{
    struct origin *origin = object->origin;
    if (origin && origin->stack && !origin->leaking && is_growing(origin) &&
        !atomic_exchange(&origin->leaking, true))
        report_file(check_describe_leak(origin, SEVERITY_WARNING));
}

struct census {
    const struct context *except;
    uint64_t children, bytes;
    struct origin *origin; /* of the newest child */
    uint64_t newest;
};

static void count_child(void *found, void *closure)
{
    const struct object *object = found;
    struct census *census = closure;
    const struct context *context = object->context;
    if (object->references <= 0 || !object->origin || !context || !context->lingering ||
        context == census->except)
        return;
    census->children++;
    census->bytes += object->device_bytes;
    if (context->object.number >= census->newest) {
        census->newest = context->object.number;
        census->origin = object->origin;
    }
}

/* The context just released is left out: many programs release its children next. */
void check_lingering(const struct context *context, unsigned lingering)
{
    static atomic_uint next_census = MANY_LINGERING;
    if (lingering <= next_census)
        return;
    next_census = 2 * lingering;
    struct census census = {.except = context};
    object_each(count_child, &census);
    if (!census.origin)
        return;
    census.origin->leaking = true;
    census.origin->keeps_contexts = true;
    struct finding *finding =
        finding_new(RULE_LEAK, SEVERITY_WARNING, CERTAINTY_LIKELY,
                    (struct site){.call = census.origin->call, .stack = census.origin->stack});
    finding_say(finding,
                "%u released contexts are kept alive by objects that were not released, such as this %s",
                lingering - 1, object_kind_name(census.origin->kind));
    finding_detail(finding, "%s with %s remain in them, and each context holds device memory of its own",
                   text_count(census.children, "object").string, text_bytes(census.bytes).string);
    finding_relate(finding, "context released",
                   (struct site){.call = "clReleaseContext", .stack = context->object.released});
    report_file(finding);
}
