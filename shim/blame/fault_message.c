#include "blame/fault_message.h"

#include "base/host_memory.h"
#include "check/checker.h"
#include "common/cl_names.h"
#include "common/heap.h"
#include "common/options.h"
#include "history/sparse.h"

#include <inttypes.h>

enum { MOST_DESCRIBED = 4, LONGEST_RANGES = 2000 };

static struct site site_of(const struct pending *pending)
{
    const struct command_facts *command = &pending->command;
    return (struct site){.call = command->call,
                         .stack = command->stack,
                         .kernel = command->signature ? command->signature->name : NULL,
                         .launch = command->launch,
                         .queue = pending->command.position.queue};
}

static void say_command(struct finding *finding, const struct pending *pending)
{
    const struct command_facts *command = &pending->command;
    if (command->signature)
        finding_say(finding, "launch %" PRIu64 " of kernel \"%s\"", command->launch,
                    command->signature->name);
    else
        finding_say(finding, "the %s command", command->call);
}

static bool is_unmapped(struct host_range range)
{
    size_t offset;
    return range.size && !memory_containing(range.start) &&
           host_memory_check(range.start, range.size, false, true, &offset) == HOST_MEMORY_UNMAPPED;
}

static void add_leads(struct finding *finding, const struct pending *pending,
                      const struct argument_note *notes)
{
    const struct signature *signature = pending->command.signature;
    const struct work *work = &pending->command.work;
    uint64_t items = 1;
    for (unsigned i = 0; work->has_global && i < work->dimensions; i++)
        items = capped_multiply(items, work->global[i]);
    for (unsigned i = 0; notes && i < signature->count; i++) {
        const struct argument_note *note = &notes[i];
        const struct declaration *declared = &signature->at[i];
        struct phrase label = signature_label(signature, i);
        if (note->passed == PASSED_NULL)
            finding_detail(finding, "lead: %s is a NULL buffer", label.string);
        if (note->passed != PASSED_OBJECT || note->kind != KIND_BUFFER)
            continue;
        if (!note->has_short_upload && note->host && is_unmapped((struct host_range){note->host, note->size}))
            finding_detail(finding,
                           "lead: %s uses host memory (CL_MEM_USE_HOST_PTR) that is no longer mapped",
                           label.string);
        if (!finding_add_short_upload(finding, label, note) && note->written && note->written < note->size)
            finding_detail(finding, "lead: only the first %s of %s were written, of %s",
                           phrase_bytes(note->written).string, label.string, phrase_bytes(note->size).string);
        if (declared->size && note->size && items > note->size / declared->size)
            finding_detail(finding, "lead: there are %" PRIu64 " work-items, and %s has %s", items,
                           label.string, phrase_count(note->size / declared->size, "element").string);
    }
}

static void describe_command(struct finding *finding, const struct pending *pending, bool with_leads)
{
    struct argument_note *notes = evidence_notes(pending);
    finding_detail(finding, "queue %" PRIu64 " on %s", pending->command.position.queue,
                   pending->device->limits.name);
    if (pending->command.signature)
        finding_describe_launch(finding, pending->command.signature, &pending->command.work, notes);
    if (pending->command.is_twin)
        finding_detail(finding, "the kernel's checked twin was running in its place; compare with a run "
                                "without --bounds (CLBLAME_BOUNDS=0)");
    if (with_leads)
        add_leads(finding, pending, notes);
    heap_free(notes);
}

static struct finding *start(enum rule rule, enum severity severity, enum certainty certainty,
                             const struct pending *pending)
{
    struct finding *finding = finding_new(rule, severity, certainty, site_of(pending));
    if (finding)
        finding->device = pending->device->limits.name;
    say_command(finding, pending);
    describe_command(finding, pending, rule == RULE_DEVICE_FAULT);
    return finding;
}

void fault_message_add_doubts(struct finding *finding, unsigned doubts)
{
    static const struct {
        enum doubt doubt;
        const char *reason;
    } reasons[] = {
        {DOUBT_NO_ANSWER, "the driver did not say which commands had finished"},
        {DOUBT_HISTORY, "more commands were in flight than history has room for, and one of those that were "
                        "not kept may be the cause"},
        {DOUBT_UNSEEN, "work that clblame cannot see into was in flight"},
        {DOUBT_UNKNOWN_DRIVER, "clblame does not know what this driver's answers are worth after a fault"},
        {DOUBT_DRIVER_CODE, "the process ended in the driver's own code, which may have had another reason"},
        {DOUBT_TRANSFER, "a transfer was unfinished, and may be the cause or a victim"},
    };
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (doubts & reasons[i].doubt)
            finding_detail(finding, "not proven: %s", reasons[i].reason);
}

/* The monitor sees a command start and end up to a tick late. */
static bool was_timed_out(const struct pending *pending)
{
    return pending->device->run_time_limit && !pending->is_sparse &&
           pending->ran >= NEAR_RUN_TIME_LIMIT / 10 * 9;
}

static void say_limit(struct finding *finding, const struct pending *pending)
{
    finding_detail(finding, "%s has a run-time limit (CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV), usually 2 to 10 s",
                   pending->device->limits.name);
}

/* "the launches among them: 3 to 9, 12" */
static void add_launch_ranges(struct finding *finding, const struct verdict *verdict)
{
    struct strbuf ranges = {0};
    size_t at = 0;
    for (; at < verdict->count && ranges.length < LONGEST_RANGES; at++) {
        uint64_t first = verdict->suspects[at].command.launch, last = first;
        while (first && at + 1 < verdict->count && verdict->suspects[at + 1].command.launch == last + 1)
            at++, last++;
        if (first)
            strbuf_printf(&ranges, "%s%" PRIu64, ranges.length ? ", " : "", first);
        if (last > first)
            strbuf_printf(&ranges, " to %" PRIu64, last);
    }
    if (ranges.length)
        finding_detail(finding, "the launches among them: %s%s", ranges.bytes,
                       at < verdict->count ? ", ..." : "");
    strbuf_free(&ranges);
}

static const char *outcome_of(struct inquiry inquiry)
{
    return inquiry_is_of_abort(inquiry) ? "died on the device, and the driver ended the process"
           : inquiry.crash              ? "crashed the process"
                                        : "died on the device";
}

static bool is_light(const struct verdict *verdict)
{
    return options.light && verdict->suspects->is_sparse;
}

static struct finding *list_candidates(enum rule rule, enum severity severity, const struct verdict *verdict)
{
    size_t listed = verdict->count < MOST_CANDIDATES ? verdict->count : MOST_CANDIDATES;
    struct finding *finding = finding_new(rule, severity, CERTAINTY_CANDIDATES, (struct site){0});
    if (!finding)
        return NULL;
    finding->device = verdict->suspects->device->limits.name;
    finding->candidates = heap_alloc(listed * sizeof *finding->candidates);
    finding->candidate_total = verdict->count;
    if (verdict->count > MOST_DESCRIBED)
        add_launch_ranges(finding, verdict);
    for (size_t i = 0; finding->candidates && i < listed; i++) {
        const struct pending *suspect = &verdict->suspects[i];
        finding->candidates[finding->candidate_count++] = site_of(suspect);
        if (i < MOST_DESCRIBED && suspect->command.launch)
            finding_detail(finding, "launch %" PRIu64 ":", suspect->command.launch);
        if (i < MOST_DESCRIBED)
            describe_command(finding, suspect, rule == RULE_DEVICE_FAULT);
    }
    if (is_light(verdict))
        finding_detail(finding, "with --light (CLBLAME_LIGHT), only one launch in %d leaves evidence",
                       SPARSE_STRIDE);
    return finding;
}

static struct finding *describe_candidates(const struct verdict *verdict, struct inquiry inquiry)
{
    struct finding *finding = list_candidates(RULE_DEVICE_FAULT, SEVERITY_ERROR, verdict);
    finding_say(finding, "one of %zu commands %s", verdict->count, outcome_of(inquiry));
    fault_message_add_doubts(finding, verdict->doubts);
    if (!options.sync)
        finding_next(
            finding, "run again %s to see which, or %s--all (CLBLAME_ALL=1) to get the line in the kernel",
            is_light(verdict) ? "without --light" : "with CLBLAME_SYNC=1", is_light(verdict) ? "with " : "");
    return finding;
}

static struct finding *describe_watchdog(const struct pending *pending)
{
    struct finding *finding = start(RULE_WATCHDOG, SEVERITY_ERROR, CERTAINTY_LIKELY, pending);
    finding_say(finding, " was killed after %s by the device's run-time limit",
                phrase_seconds(pending->ran).string);
    say_limit(finding, pending);
    finding_detail(finding, "a bad access that late in the kernel would look the same");
    return finding;
}

static struct finding *describe_lost_memory(const struct command_facts *transfer)
{
    struct site site = {transfer->call, transfer->stack, .queue = transfer->position.queue};
    /* If the loss was seen in time, this is the same finding with its symptom. */
    bool foreseen = report_find(report_key(RULE_PENDING_TRANSFER, &site, NULL, 0));
    struct finding *finding = finding_new(foreseen ? RULE_PENDING_TRANSFER : RULE_HOST_MEMORY, SEVERITY_ERROR,
                                          foreseen ? CERTAINTY_PROVEN : CERTAINTY_LIKELY, site);
    finding_say(finding, "the %s of host memory at %p went away before this transfer had finished",
                phrase_bytes(transfer->host.size).string, transfer->host.start);
    finding_next(finding, "keep the array until the transfer has finished, or make the call blocking");
    return finding;
}

struct finding *fault_message_for_verdict(const struct verdict *verdict, struct inquiry inquiry)
{
    /* Intel's CPU runtime makes large transfers with a kernel of its own. */
    bool in_launch =
        inquiry.crash == CRASHED_IN_KERNEL && verdict->suspects->command.kind != COMMAND_TRANSFER;
    for (unsigned i = 0; i < verdict->transfer_count && !in_launch; i++)
        if (is_unmapped(verdict->transfers[i].host))
            return describe_lost_memory(&verdict->transfers[i]);
    for (size_t i = 0; i < verdict->count; i++)
        if (was_timed_out(&verdict->suspects[i]))
            return describe_watchdog(&verdict->suspects[i]);
    if (verdict->count > 1)
        return describe_candidates(verdict, inquiry);

    const struct pending *culprit = verdict->suspects;
    bool is_twin = culprit->command.is_twin;
    struct finding *finding =
        start(RULE_DEVICE_FAULT, SEVERITY_ERROR, is_twin ? CERTAINTY_LIKELY : verdict->certainty, culprit);
    finding_say(finding, " %s", outcome_of(inquiry));
    fault_message_add_doubts(finding, verdict->doubts);
    if (is_twin)
        finding_detail(
            finding,
            "not proven: the twin, or the driver's build of it, may be at fault and the kernel right");
    if (!culprit->command.signature)
        finding_next(finding, "check the addresses and sizes that the command uses");
    else if (is_twin && !(options.races && options.uninitialized))
        finding_next(finding,
                     "run again with --all (CLBLAME_ALL=1), which also checks barriers and unwritten "
                     "memory; if the plain run survives, please report this with the kernel's source");
    else if (is_twin)
        finding_next(finding, "if the plain run survives, please report this with the kernel's source; if "
                              "not, see what the log says was not checked");
    else if (options.bounds)
        finding_next(finding,
                     "this launch ran unchecked, and the log says why; or else its accesses were proven "
                     "to be inside their objects, and CLBLAME_PROVE=0 checks them on the device");
    else if (verdict->doubts && !options.sync)
        finding_next(finding,
                     "run again with CLBLAME_SYNC=1 for proof, or --all (CLBLAME_ALL=1) to get the line in "
                     "the kernel");
    finding_offer_capture(finding);
    return finding;
}

struct finding *fault_message_stack_overflow(const struct verdict *verdict)
{
    struct finding *finding =
        start(RULE_PRIVATE_MEMORY, SEVERITY_ERROR, verdict->certainty, verdict->suspects);
    finding_say(finding, " overflowed the stack of the thread that ran it");
    finding_detail(finding, "a CPU device keeps the private memory of a whole group on one thread's stack");
    fault_message_add_doubts(finding, verdict->doubts);
    finding_next(finding, "use smaller private arrays or a smaller group, or raise the limit with ulimit -s");
    return finding;
}

struct finding *fault_message_refusal(const struct pending *pending)
{
    struct finding *finding = start(RULE_API_ERROR, SEVERITY_ERROR, CERTAINTY_PROVEN, pending);
    finding_say(finding, " was accepted, and then refused with %s", names_error(pending->status).string);
    finding_detail(finding, "the command did not run, and only its event says so; the device is alive");
    finding_next(finding,
                 pending->command.signature
                     ? "check the local memory, private memory and group size that the launch asks for"
                     : "check the sizes and addresses that the command uses");
    return finding;
}

struct finding *fault_message_near_limit(const struct pending *pending)
{
    struct finding *finding = start(RULE_WATCHDOG, SEVERITY_WARNING, CERTAINTY_LIKELY, pending);
    finding_say(finding, " has run for %s, which is near the device's run-time limit",
                phrase_seconds(pending->ran).string);
    say_limit(finding, pending);
    return finding;
}

struct finding *fault_message_hang(const struct pending *pending)
{
    bool running = pending->progress == PROGRESS_RUNNING;
    struct finding *finding =
        start(RULE_HANG, SEVERITY_WARNING, running ? CERTAINTY_PROVEN : CERTAINTY_LIKELY, pending);
    finding_say(finding, " has not finished after %s", phrase_seconds(pending->ran).string);
    if (!running)
        finding_detail(finding,
                       "the driver does not say what is running; this is the device's oldest command "
                       "that waits for nothing");
    if (!pending->command.signature || (options.races && options.uninitialized))
        finding_next(finding, "%sif the command is just slow, raise CLBLAME_HANG_SECONDS",
                     pending->command.signature ? "look for a loop that never ends; " : "");
    finding_offer_capture(finding);
    return finding;
}

struct finding *fault_message_hang_among(const struct pending *run, size_t count, uint64_t ran)
{
    struct finding *finding =
        list_candidates(RULE_HANG, SEVERITY_WARNING, &(struct verdict){.count = count, .suspects = run});
    finding_say(finding, "%zu launches in a row have not all finished after %s", count,
                phrase_seconds(ran).string);
    finding_next(
        finding,
        "run again without --light to see which one is slow; if all are, raise CLBLAME_HANG_SECONDS");
    return finding;
}
