#include "blame/unexplained.h"

#include "blame/fault_message.h"
#include "check/checks.h"
#include "common/cl_names.h"
#include "common/heap.h"

#include <inttypes.h>

static void add_recent_commands(struct finding *finding)
{
    struct recent recent[HISTORY_RECENT];
    unsigned count = evidence_recent(recent);
    finding_detail(finding, count ? "the last commands, newest first:" : "no command has been enqueued");
    bool has_twin = false;
    for (const struct recent *one = recent; one < recent + count; one++) {
        has_twin |= one->is_twin;
        if (one->kernel)
            finding_detail_at(finding, one->stack,
                              "  launch %" PRIu64 " of kernel \"%s\"%s on queue %" PRIu64, one->launch,
                              one->kernel, one->is_twin ? " (its checked twin)" : "", one->queue);
        else
            finding_detail_at(finding, one->stack, "  %s on queue %" PRIu64, one->call, one->queue);
    }
    if (has_twin)
        finding_detail(finding,
                       "a checked twin was running, or being compiled, and the driver may have failed over "
                       "that; compare with a run without --bounds (CLBLAME_BOUNDS=0)");
}

struct finding *unexplained_finding(const struct memory_usage *usage, struct symptom symptom)
{
    struct evidence *evidence = evidence_collect(NULL);
    unsigned doubts = evidence ? verdict_from(evidence, (struct inquiry){.answered = true}).doubts : 0;
    doubts &= DOUBT_HISTORY | DOUBT_UNSEEN;
    heap_free(evidence);

    struct finding *finding =
        finding_new(RULE_UNEXPLAINED, SEVERITY_ERROR, CERTAINTY_LIKELY, (struct site){0});
    if (!finding)
        return NULL;
    finding->symptom = symptom;
    if (symptom.signal)
        finding_say(finding, "the process got %s inside %s", names_signal(symptom.signal).string,
                    symptom.site.call ? symptom.site.call : "the driver");
    else
        finding_say(finding, "%s returned %s", symptom.site.call, names_error(symptom.code).string);
    finding_say(finding, ", and no %s is at fault",
                doubts ? "call that clblame kept" : "earlier call that clblame can see");
    if (symptom.signal && symptom.site.call)
        finding_next(finding,
                     "check the call's handles and pointers; if they are right, an earlier kernel may have "
                     "overwritten the driver's memory, which CLBLAME_BOUNDS=1 shows");
    fault_message_add_doubts(finding, doubts);
    add_recent_commands(finding);
    if (usage)
        check_describe_usage(finding, usage);
    return finding;
}
