#include "blame/out_of_memory.h"

#include "check/checks.h"

enum {
    GROWING_ROUNDS = 4,      /* once memory has run out, these are enough to call a site a leak */
    TOO_MANY_OBJECTS = 10000 /* that hold no device memory, and yet can exhaust a driver */
};

/* The driver and the display keep a part of the memory for themselves. */
static bool is_full(const struct memory_usage *usage, uint64_t wanted)
{
    return usage && usage->capacity && capped_add(usage->bytes, wanted) >= usage->capacity / 10 * 9;
}

static bool explains(const struct allocation_site *made_at, const struct memory_usage *usage, bool full)
{
    if (full)
        return made_at->usage == usage && made_at->bytes >= usage->capacity / 4 &&
               (made_at->leaking || made_at->rounds >= GROWING_ROUNDS);
    bool heavy = made_at->kind == KIND_CONTEXT || made_at->kind == KIND_QUEUE || made_at->keeps_contexts;
    return made_at->leaking && made_at->live && (heavy || made_at->live >= TOO_MANY_OBJECTS);
}

static const struct allocation_site *worst_leak(const struct memory_usage *usage, bool full)
{
    const struct allocation_site *worst = NULL;
    for (const struct allocation_site *made_at = allocation_site_first(); made_at; made_at = made_at->next)
        if (explains(made_at, usage, full) &&
            (!worst || (full ? made_at->bytes > worst->bytes : made_at->live > worst->live)))
            worst = made_at;
    return worst;
}

static struct finding *describe_overcommit(const struct memory_usage *usage)
{
    const struct allocation_site *made_at = usage->tipped_by;
    uint64_t size = usage->tipping_bytes;
    if (!made_at)
        return NULL;
    struct finding *finding =
        finding_new(size > usage->capacity ? RULE_BUFFER_SIZE : RULE_MEMORY_OVERCOMMIT, SEVERITY_ERROR,
                    CERTAINTY_LIKELY, (struct site){.call = made_at->call, .stack = made_at->stack});
    if (finding)
        finding->device = usage->device;
    finding_say(finding, "the program holds %s of device memory, and %s has %s",
                phrase_bytes(usage->bytes).string, usage->device, phrase_bytes(usage->capacity).string);
    finding_detail(finding, "this %s of %s %s", object_kind_name(made_at->kind), phrase_bytes(size).string,
                   usage->bytes > usage->capacity ? "crossed the line"
                                                  : "is the newest; the driver needs memory too");
    return finding;
}

struct finding *out_of_memory_explain(const struct memory_usage *usage, uint64_t wanted)
{
    bool full = is_full(usage, wanted);
    const struct allocation_site *leak = worst_leak(usage, full);
    struct finding *finding = leak                ? check_describe_leak(leak, SEVERITY_ERROR)
                              : is_full(usage, 0) ? describe_overcommit(usage)
                                                  : NULL;
    if (finding && usage)
        check_describe_usage(finding, usage);
    return finding;
}
