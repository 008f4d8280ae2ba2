#include "blame/shortage.h"

#include "blame/charge.h"
#include "check/checks.h"
#include "driver/names.h"

#include <inttypes.h>

enum {
    GROWING_ROUNDS = 4,      /* once memory has run out, these are enough to call a site a leak */
    TOO_MANY_OBJECTS = 10000 /* that hold no device memory, and yet can exhaust a driver */
};

/* The driver and the display keep a part of the memory for themselves. */
static bool is_full(const struct ledger *ledger, uint64_t wanted)
{
    return ledger && ledger->capacity && capped_add(ledger->bytes, wanted) >= ledger->capacity / 10 * 9;
}

static bool explains(const struct origin *origin, const struct ledger *ledger, bool full)
{
    if (full)
        return origin->ledger == ledger && origin->bytes >= ledger->capacity / 4 &&
               (origin->leaking || origin->rounds >= GROWING_ROUNDS);
    bool heavy = origin->kind == KIND_CONTEXT || origin->kind == KIND_QUEUE || origin->keeps_contexts;
    return origin->leaking && origin->live && (heavy || origin->live >= TOO_MANY_OBJECTS);
}

static const struct origin *worst_leak(const struct ledger *ledger, bool full)
{
    const struct origin *worst = NULL;
    for (const struct origin *origin = origin_first(); origin; origin = origin->next)
        if (explains(origin, ledger, full) &&
            (!worst || (full ? origin->bytes > worst->bytes : origin->live > worst->live)))
            worst = origin;
    return worst;
}

static struct finding *charge_ledger(const struct ledger *ledger)
{
    const struct origin *origin = ledger->tipped_by;
    uint64_t size = ledger->tipping_bytes;
    if (!origin)
        return NULL;
    struct finding *finding =
        finding_new(size > ledger->capacity ? RULE_BUFFER_SIZE : RULE_MEMORY_OVERCOMMIT, SEVERITY_ERROR,
                    CERTAINTY_LIKELY, (struct site){.call = origin->call, .stack = origin->stack});
    if (finding)
        finding->device = ledger->device;
    finding_say(finding, "the program holds %s of device memory, and %s has %s",
                text_bytes(ledger->bytes).string, ledger->device, text_bytes(ledger->capacity).string);
    finding_detail(finding, "this %s of %s %s", object_kind_name(origin->kind), text_bytes(size).string,
                   ledger->bytes > ledger->capacity ? "crossed the line"
                                                    : "is the newest; the driver needs memory too");
    return finding;
}

struct finding *shortage_explain(const struct ledger *ledger, uint64_t wanted)
{
    bool full = is_full(ledger, wanted);
    const struct origin *leak = worst_leak(ledger, full);
    struct finding *finding = leak                 ? check_describe_leak(leak, SEVERITY_ERROR)
                              : is_full(ledger, 0) ? charge_ledger(ledger)
                                                   : NULL;
    if (finding && ledger)
        check_describe_ledger(finding, ledger);
    return finding;
}

static void add_recent_commands(struct finding *finding)
{
    struct recent recent[TIMELINE_RECENT];
    unsigned count = evidence_recent(recent);
    finding_detail(finding, count ? "the last commands, newest first:" : "no command has been enqueued");
    for (const struct recent *one = recent; one < recent + count; one++)
        if (one->kernel)
            finding_detail_at(finding, one->stack, "  launch %" PRIu64 " of kernel \"%s\" on queue %" PRIu64,
                              one->launch, one->kernel, one->queue);
        else
            finding_detail_at(finding, one->stack, "  %s on queue %" PRIu64, one->call, one->queue);
}

struct finding *shortage_unexplained(const struct ledger *ledger, struct symptom symptom)
{
    struct evidence *evidence = evidence_collect((struct evidence_filter){0});
    unsigned doubts = evidence ? verdict_from(evidence, (struct inquiry){.answered = true}).doubts : 0;
    doubts &= DOUBT_HISTORY | DOUBT_UNSEEN;
    evidence_free(evidence);

    struct finding *finding =
        finding_new(RULE_UNEXPLAINED, SEVERITY_ERROR, CERTAINTY_LIKELY, (struct site){0});
    if (!finding)
        return NULL;
    finding->symptom = symptom;
    if (symptom.signal)
        finding_say(finding, "the process got %s inside %s", names_signal(symptom.signal).string,
                    symptom.site.call);
    else
        finding_say(finding, "%s returned %s", symptom.site.call, names_error(symptom.code).string);
    finding_say(finding, ", and no %s is at fault",
                doubts ? "call that clblame kept" : "earlier call that clblame can see");
    if (symptom.signal)
        finding_next(finding,
                     "check the call's handles and pointers; if they are right, an earlier kernel may have "
                     "overwritten the driver's memory, which CLBLAME_BOUNDS=1 shows");
    charge_add_doubts(finding, doubts);
    add_recent_commands(finding);
    if (ledger)
        check_describe_ledger(finding, ledger);
    return finding;
}
