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
    MANY_EVENTS = 10000,    /* whatever the rounds */
    MANY_EVENTS_AT_EXIT = 100,
    MANY_LINGERING = 4,
};

static bool is_growing(const struct allocation_site *made_at)
{
    uint64_t live = made_at->live, rounds = made_at->rounds;
    if (made_at->kind == KIND_CONTEXT || made_at->kind == KIND_QUEUE)
        return live >= MANY_HEAVY;
    bool bulky = made_at->usage && made_at->usage->capacity && made_at->bytes >= made_at->usage->capacity / 4;
    return live >= (made_at->kind == KIND_EVENT ? MANY_EVENTS : MANY_UNWAITED) ||
           (live >= MANY && rounds >= MANY_ROUNDS) || (bulky && rounds >= BULKY_ROUNDS);
}

static struct finding *describe_holder(const struct allocation_site *made_at, enum severity severity)
{
    struct finding *finding = finding_new(RULE_LEAK, severity, CERTAINTY_LIKELY,
                                          (struct site){.call = made_at->call, .stack = made_at->stack});
    finding_say(finding, "this call site holds %s",
                phrase_count(made_at->live, object_kind_name(made_at->kind)).string);
    if (made_at->bytes)
        finding_say(finding, " with %s", phrase_bytes(made_at->bytes).string);
    return finding;
}

struct finding *check_describe_leak(const struct allocation_site *made_at, enum severity severity)
{
    struct finding *finding = describe_holder(made_at, severity);
    finding_say(finding, ", and keeps creating more");
    if (made_at->rounds > 1)
        finding_detail(finding, "the number rose in %" PRIu64 " rounds of launching and waiting",
                       (uint64_t)made_at->rounds);
    return finding;
}

void check_leak(const struct object *object)
{
    struct allocation_site *made_at = object->made_at;
    if (made_at && made_at->stack && !made_at->leaking && is_growing(made_at) &&
        !atomic_exchange(&made_at->leaking, true))
        report_file(check_describe_leak(made_at, SEVERITY_WARNING));
}

/* A window of recent events, each released when the next comes, has long stopped growing. */
void check_leaks_at_exit(void)
{
    for (const struct allocation_site *made_at = allocation_site_first(); made_at; made_at = made_at->next) {
        uint64_t live = made_at->live;
        bool is_steady = made_at->since_peak < live / 4 && made_at->peak - live < live / 4;
        if (made_at->kind != KIND_EVENT || live < MANY_EVENTS_AT_EXIT || !is_steady || !made_at->stack ||
            made_at->leaking)
            continue;
        struct finding *finding = describe_holder(made_at, SEVERITY_WARNING);
        finding_say(finding, " at exit, and their number rose to the end");
        finding_next(finding, "release each event when it is done with, or pass NULL where none is needed");
        report_file(finding);
    }
}

struct census {
    const struct context *except;
    uint64_t children, bytes;
    struct allocation_site *made_at; /* of the newest child */
    uint64_t newest;
};

static void count_child(void *found, void *closure)
{
    const struct object *object = found;
    struct census *census = closure;
    const struct context *context = object->context;
    if (object->references <= 0 || !object->made_at || !context || !context->lingering ||
        context == census->except)
        return;
    census->children++;
    census->bytes += object->device_bytes;
    if (context->object.number >= census->newest) {
        census->newest = context->object.number;
        census->made_at = object->made_at;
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
    if (!census.made_at)
        return;
    census.made_at->leaking = true;
    census.made_at->keeps_contexts = true;
    struct finding *finding =
        finding_new(RULE_LEAK, SEVERITY_WARNING, CERTAINTY_LIKELY,
                    (struct site){.call = census.made_at->call, .stack = census.made_at->stack});
    finding_say(finding,
                "%u released contexts are kept alive by objects that were not released, such as this %s",
                lingering - 1, object_kind_name(census.made_at->kind));
    finding_detail(finding, "%s with %s remain in them, and each context holds device memory of its own",
                   phrase_count(census.children, "object").string, phrase_bytes(census.bytes).string);
    finding_relate(finding, "context released",
                   (struct site){.call = "clReleaseContext", .stack = context->object.released});
    report_file(finding);
}
