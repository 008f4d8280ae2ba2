#include "blame/verdict.h"

static bool runs_code(const struct pending *pending)
{
    return pending->command.kind != COMMAND_TRANSFER;
}

static const struct pending *oldest_queue(const struct evidence *evidence)
{
    const struct pending *oldest = evidence->queues;
    for (unsigned i = 1; i < evidence->count; i++)
        if (evidence->queues[i].oldest < oldest->oldest)
            oldest = &evidence->queues[i];
    return oldest;
}

/* Only the oldest queue's waits are sure to be truthful, and none is tried behind a doubtful gate. */
static bool failed_its_wait(const struct pending *pending, const struct pending *oldest)
{
    return pending == oldest && pending->progress == PROGRESS_FAILED && pending->blockers != MAYBE_BLOCKED;
}

static bool never_started(const struct pending *pending, const struct pending *oldest)
{
    const struct position *after = &pending->command.after, *blocker = &oldest->command.position;
    return pending->blockers == BLOCKED ||
           (failed_its_wait(oldest, oldest) && oldest->in_order && !oldest->behind_transfer &&
            pending->in_order && after->sequence && after->queue == blocker->queue &&
            after->sequence >= blocker->sequence);
}

static bool is_cleared(const struct pending *pending, struct inquiry inquiry)
{
    enum progress fatal = inquiry.crashed ? PROGRESS_RUNNING : PROGRESS_FAILED;
    return inquiry.answered && pending->progress != fatal && pending->progress != PROGRESS_UNKNOWN &&
           !pending->rivals;
}

static void add_suspect(struct verdict *verdict, const struct pending *pending)
{
    unsigned at = verdict->count++;
    for (;
         at > 0 && verdict->suspects[at - 1]->command.position.sequence > pending->command.position.sequence;
         at--)
        verdict->suspects[at] = verdict->suspects[at - 1];
    verdict->suspects[at] = pending;
}

static unsigned doubts_about(const struct pending *suspect, const struct pending *oldest,
                             struct inquiry inquiry)
{
    /* A command that could not be asked about may have finished. A crashed one may not have been given
     * its event yet, but then nothing is behind it. */
    bool asked = inquiry.answered && (suspect->progress != PROGRESS_UNKNOWN || inquiry.crashed);
    bool truthful =
        asked && (inquiry.crashed ? suspect->progress != PROGRESS_UNKNOWN : failed_its_wait(suspect, oldest));
    return (asked ? 0 : DOUBT_NO_ANSWER) | (suspect->skipped ? DOUBT_HISTORY : 0) |
           (suspect->command.kind == COMMAND_OPAQUE ? DOUBT_UNSEEN : 0) |
           (suspect->rivals ? DOUBT_RIVALS : 0) |
           (suspect->followers && !truthful && !suspect->marked ? DOUBT_FOLLOWERS : 0) |
           ((suspect->behind_transfer && !inquiry.crashed) || !runs_code(suspect) ? DOUBT_TRANSFER : 0);
}

struct verdict verdict_from(const struct evidence *evidence, struct inquiry inquiry)
{
    struct verdict verdict = {.dead = inquiry.crashed || !inquiry.answered}, transfers = {0};
    const struct pending *oldest = oldest_queue(evidence);
    for (const struct pending *pending = evidence->queues; pending < evidence->queues + evidence->count;
         pending++) {
        verdict.dead |= pending->progress == PROGRESS_FAILED;
        verdict.doubts |= pending->skipped ? DOUBT_HISTORY : 0;
        if (!never_started(pending, oldest) && !is_cleared(pending, inquiry))
            add_suspect(runs_code(pending) ? &verdict : &transfers, pending);
    }
    verdict.doubts |= (evidence->skipped ? DOUBT_HISTORY : 0) | (evidence->incomplete ? DOUBT_UNSEEN : 0);
    if (!verdict.dead) {
        verdict.count = 0;
        return verdict;
    }
    /* A transfer with no answer is inside its call, where its memory has just been checked. */
    for (unsigned i = 0; verdict.count && !inquiry.crashed && i < transfers.count; i++)
        verdict.doubts |= transfers.suspects[i]->progress == PROGRESS_UNKNOWN ? 0 : DOUBT_TRANSFER;
    for (unsigned i = 0, alone = !verdict.count; alone && i < transfers.count; i++)
        add_suspect(&verdict, transfers.suspects[i]);
    for (unsigned i = 0; i < verdict.count; i++)
        verdict.doubts |= doubts_about(verdict.suspects[i], oldest, inquiry);
    verdict.certainty = verdict.count > 1 ? CERTAINTY_CANDIDATES
                        : verdict.doubts  ? CERTAINTY_LIKELY
                                          : CERTAINTY_PROVEN;
    return verdict;
}
