#include "hazard/messages.h"

#include "common/heap.h"
#include "history/history.h"
#include "report/report.h"
#include "stack/symbols.h"

#include <inttypes.h>

/* Without memory, or with commands that pass unseen, an order that the program made may have been missed. */
static bool can_judge(void)
{
    return !heap_failures() && !order.lost && !history_has_blind_spot;
}

static struct site site_of(const struct ordered_command *command)
{
    return (struct site){command->call, command->stack, command->signature ? command->signature->name : NULL,
                         command->launch, command->queue};
}

/* NULL if there is nothing to file. */
static struct finding *start(enum rule rule, bool certain, struct site culprit, uint64_t variant)
{
    if (!can_judge() || report_repeat(report_key(rule, &culprit, NULL, variant)))
        return NULL;
    struct finding *finding = finding_new(rule, certain ? SEVERITY_ERROR : SEVERITY_WARNING,
                                          certain ? CERTAINTY_PROVEN : CERTAINTY_LIKELY, culprit);
    if (finding)
        finding->variant = variant;
    return finding;
}

static struct phrase name_of(const struct ordered_command *command)
{
    return command->signature ? phrase_printf("kernel \"%.64s\"", command->signature->name)
                              : phrase_printf("%s", command->call);
}

static const char *verb_of(const struct touch *touch)
{
    bool writes = touch->flags & TOUCH_WRITES;
    if (touch->flags & TOUCH_MAPS)
        return writes ? "lets the host write" : "lets the host read";
    if (touch->flags & TOUCH_CERTAIN)
        return writes ? "writes" : "reads";
    return writes ? "may write" : "may read";
}

static void say_bytes(struct finding *finding, const struct race *race)
{
    const struct storage_name *storage = &race->storage;
    struct phrase label = object_label(storage->kind, storage->number, storage->name);
    if (!storage->number)
        finding_say(finding, "%s of host memory at 0x%" PRIx64,
                    phrase_bytes(race->shared.end - race->shared.start).string, race->shared.start);
    else if (!storage->size && !((race->earlier.touch.flags | race->later.touch.flags) & TOUCH_CERTAIN))
        finding_say(finding, "%s", label.string);
    else
        finding_say(finding, "bytes %" PRIu64 " to %" PRIu64 " of %s", race->shared.start,
                    race->shared.end - 1, label.string);
}

static void describe_use(struct finding *finding, const struct race *race, const struct use *use)
{
    const struct touch *touch = &use->touch;
    const struct region *region = &touch->region;
    struct strbuf text = {0};
    if (use->command.signature)
        strbuf_printf(&text, " as %s", signature_label(use->command.signature, touch->argument).string);
    if (touch->number && (touch->number != race->storage.number || touch->kind != race->storage.kind))
        strbuf_printf(&text, " through %s, which shares its storage",
                      object_label(touch->kind, touch->number, NULL).string);
    if (region_has_gaps(region))
        strbuf_printf(&text, " in %s of %s, %" PRIu64 " apart",
                      phrase_count(region->rows * region->slices, "row").string,
                      phrase_bytes(region->width).string, region->row_step);
    if (text.length)
        finding_detail(finding, "%s on queue %" PRIu64 " uses it%s", name_of(&use->command).string,
                       use->command.queue, text.bytes);
    strbuf_free(&text);
}

static void advise_wait(struct finding *finding, const struct ordered_command *first,
                        const struct ordered_command *second)
{
    struct strbuf place = {0};
    symbols_add_place(&place, first->stack);
    finding_next(finding,
                 first->gives_event ? "add the event of %s at %s to the wait list of this %s"
                                    : "ask for an event in %s at %s, and add it to the wait list of this %s",
                 first->call, strbuf_string(&place), second->call);
    if (first->queue == second->queue)
        finding_next(finding, "; or enqueue a barrier between the two");
    else
        finding_next(finding, "; or call clFinish on queue %" PRIu64 " between the two", first->queue);
    strbuf_free(&place);
}

static void explain_doubt(struct finding *finding, const struct race *race)
{
    if (race->granule > 1)
        finding_detail(finding, "kernels' accesses were followed in units of %s, so the range may have gaps",
                       phrase_bytes(race->granule).string);
    if (race->queue_released)
        finding_detail(finding,
                       "not proven: a queue was released between the two, which waits on some drivers and "
                       "only flushes on others");
    if (!(race->earlier.touch.flags & race->later.touch.flags & TOUCH_CERTAIN))
        finding_detail(finding,
                       "not proven: which bytes a kernel touches is not known; an input that is const or "
                       "CL_MEM_READ_ONLY counts as only read");
    else if (race->grade != RACE_CERTAIN && !race->queue_released)
        finding_detail(finding, "not proven: the two come close, and may be interleaved without meeting");
}

static void explain_race(struct finding *finding, const struct race *race)
{
    const struct use *first = &race->earlier, *second = &race->later;
    describe_use(finding, race, first);
    describe_use(finding, race, second);
    if (race->storage.number)
        finding_detail_at(finding, race->storage.created, "%s was created",
                          object_label(race->storage.kind, race->storage.number, race->storage.name).string);
    if (first->command.queue == second->command.queue)
        finding_detail(finding,
                       "queue %" PRIu64 " is out of order, so it may run them in either order, or at once",
                       first->command.queue);
    if (first->command.thread != second->command.thread)
        finding_detail(finding,
                       "threads %u and %u enqueued them; an order between the calls is none between "
                       "the commands",
                       first->command.thread, second->command.thread);
    explain_doubt(finding, race);
    advise_wait(finding, &first->command, &second->command);
    if (race->grade != RACE_CERTAIN && !race->queue_released && !footprints_offered)
        finding_next(finding, "; CLBLAME_BOUNDS=1 finds out which bytes a kernel touches");
}

static void file_race(struct race *race)
{
    /* A command that was held is compared late, perhaps with one that was enqueued after it. */
    if (race->earlier.command.serial > race->later.command.serial) {
        struct use first = race->later;
        race->later = race->earlier;
        race->earlier = first;
    }
    const struct use *first = &race->earlier, *second = &race->later;
    bool certain = race->grade == RACE_CERTAIN;
    struct finding *finding = start(RULE_QUEUE_RACE, certain, site_of(&second->command), certain);
    if (!finding)
        return;
    finding_say(finding, "%s on queue %" PRIu64 " %s ", name_of(&second->command).string,
                second->command.queue, verb_of(&second->touch));
    say_bytes(finding, race);
    finding_say(finding, ", which %s on queue %" PRIu64 " %s, and nothing orders the two",
                name_of(&first->command).string, first->command.queue, verb_of(&first->touch));
    explain_race(finding, race);
    finding_relate(finding, "used", site_of(&first->command));
    report_file(finding);
}

void messages_file_races(struct race *races)
{
    for (struct race *next; races; races = next) {
        next = races->next;
        file_race(races);
        heap_free(races);
    }
}

static const char *const fates[] = {
    [HOST_CHANGED] = "was changed",
    [HOST_RESIZED] = "was freed or reallocated",
    [HOST_FREED] = "was freed",
    [HOST_UNMAPPED] = "was freed or unmapped",
    [HOST_PARTLY_UNMAPPED] = "was partly unmapped",
    [HOST_RETURNED] = "is in the stack frame of a function that returned",
};

/* Filing allocates, and on this thread that would reuse the block that the driver still has. */
static void file_for(struct finding *finding, enum host_fate fate)
{
    if (fate == HOST_FREED || fate == HOST_RESIZED)
        report_file_on_thread(finding);
    else
        report_file(finding);
}

static void explain_change(struct finding *finding, const struct pending_transfer *transfer)
{
    finding_detail(finding, "the first change that was seen is within bytes %" PRIu64 " to %" PRIu64,
                   transfer->changed.start - transfer->host.start,
                   transfer->changed.end - 1 - transfer->host.start);
    finding_detail(finding, "a driver may copy the memory at any time from the call until the transfer ends");
    if (transfer->held)
        finding_detail(finding,
                       "not proven: the transfer was still waiting for a user event, and most drivers "
                       "copy nothing before that is set");
}

static void file_transfer(const struct pending_transfer *transfer)
{
    enum host_fate fate = transfer->fate;
    struct site culprit = site_of(&transfer->command);
    bool certain = fate != HOST_INTACT && fate != HOST_RESIZED && !(fate == HOST_CHANGED && transfer->held);
    if (report_find(report_key(RULE_HOST_MEMORY, &culprit, NULL, 0)))
        return;
    struct finding *finding = start(RULE_PENDING_TRANSFER, certain, culprit, !certain);
    if (!finding)
        return;
    const struct region *host = &transfer->host;
    struct phrase size = phrase_bytes(host->width * host->rows * host->slices);
    if (fate == HOST_INTACT) {
        finding_say(finding,
                    "nothing ever waited for this non-blocking read of %s into host memory at 0x%" PRIx64,
                    size.string, host->start);
        finding_detail(finding, "the program cannot know that the data arrived; clFlush does not wait, and "
                                "clReleaseCommandQueue need not");
        finding_next(finding,
                     "wait for its event or call clFinish before using the data, or make the call blocking");
    } else {
        finding_say(finding,
                    "the %s of this non-blocking transfer, %s at 0x%" PRIx64
                    ", %s before the program knew that the "
                    "transfer had ended",
                    transfer->is_read ? "destination" : "source", size.string, host->start, fates[fate]);
    }
    if (fate == HOST_CHANGED)
        explain_change(finding, transfer);
    file_for(finding, fate);
}

static void file_lent_memory(const struct pending_transfer *use)
{
    const struct lender *lender = &use->lender;
    bool certain = use->fate != HOST_RESIZED;
    struct finding *finding =
        start(RULE_PENDING_TRANSFER, certain, (struct site){lender->call, lender->stack}, !certain);
    if (!finding)
        return;
    finding_say(finding,
                "the host memory under %s (CL_MEM_USE_HOST_PTR), %s at 0x%" PRIx64
                ", %s before %s was done with it",
                object_label(lender->kind, lender->number, NULL).string, phrase_bytes(use->host.width).string,
                use->host.start, fates[use->fate], name_of(&use->command).string);
    finding_relate(finding, "used", site_of(&use->command));
    finding_next(finding, "keep the memory until the object is released and its commands have finished, or "
                          "create it with CL_MEM_COPY_HOST_PTR");
    file_for(finding, use->fate);
}

void messages_file_transfers(struct pending_transfer *transfers)
{
    for (struct pending_transfer *next; transfers; transfers = next) {
        next = transfers->next;
        (transfers->lender.call ? file_lent_memory : file_transfer)(transfers);
        heap_free(transfers);
    }
}
