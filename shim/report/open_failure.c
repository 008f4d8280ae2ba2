#include "report/open_failure.h"

enum { MOST_KEPT = 128 };

/* One for each finding and subject. A handled one stays until its place is needed. */
struct failure {
    struct filed *filed;   /* NULL for a free place */
    struct finding *error; /* what is filed if it is raised */
    struct goal_attempt attempt;
    enum outlook outlook;
};

atomic_uint open_failure_count;
static struct lock lock;
static struct failure failures[MOST_KEPT];

static bool is_undecided(const struct failure *failure)
{
    return failure->filed && failure->outlook < OUTLOOK_HANDLED;
}

/* The caller holds the lock, here and in the next two. */
static bool has_open_failure(const struct filed *filed)
{
    for (const struct failure *failure = failures; failure < failures + MOST_KEPT; failure++)
        if (failure->filed == filed && failure->outlook == OUTLOOK_OPEN)
            return true;
    return false;
}

static void replace(struct failure *failure, struct failure fresh)
{
    open_failure_count += is_undecided(&fresh);
    open_failure_count -= is_undecided(failure);
    *failure = fresh;
}

static struct failure *place_for(const struct filed *filed, uint64_t subject)
{
    struct failure *spare = NULL;
    for (struct failure *failure = failures; failure < failures + MOST_KEPT; failure++) {
        if (failure->filed == filed && failure->attempt.subject == subject)
            return failure;
        if (!is_undecided(failure) && (!spare || (spare->filed && !failure->filed)))
            spare = failure;
    }
    return spare;
}

/* The finding goes on file as a note, unless a prediction has put it there already. */
static struct filed *file_note(const struct finding *error)
{
    struct filed *filed =
        report_find(report_key(error->rule, finding_main_site(error), error->device, error->variant));
    if (filed && !error->counted)
        report_count(filed);
    struct finding *note = filed ? NULL : finding_copy(error);
    if (note)
        note->severity = SEVERITY_NOTE;
    return filed ? filed : report_file(note);
}

struct filed *open_failure_file(struct finding *finding, struct goal_attempt attempt, enum outlook outlook)
{
    struct filed *filed = finding ? file_note(finding) : NULL;
    if (filed)
        finding->counted = true;
    if (!filed || report_is_error(filed))
        return report_file(finding);
    finding->phase = report_phase();
    lock_take(&lock);
    struct failure *place = place_for(filed, attempt.subject);
    struct finding *displaced = place ? place->error : NULL;
    /* A search, as for the fastest group size, may end with an attempt that fails like an earlier one. */
    if (place && place->filed == filed && place->outlook == OUTLOOK_HANDLED && attempt.subject)
        outlook = OUTLOOK_EXCUSED;
    if (place)
        replace(place, (struct failure){filed, finding, attempt, outlook});
    bool open = has_open_failure(filed);
    lock_drop(&lock);
    if (!place)
        return report_file(finding);
    finding_free(displaced);
    report_set_open(filed, open);
    return filed;
}

/* Gives a failure its outlook and drops the lock, since the log is written without it. */
static void decide(struct failure *failure, enum outlook outlook)
{
    struct failure decided = *failure;
    decided.outlook = outlook;
    replace(failure, outlook == OUTLOOK_IGNORED ? (struct failure){0} : decided);
    bool closed = !has_open_failure(decided.filed);
    lock_drop(&lock);
    if (outlook == OUTLOOK_IGNORED)
        report_file(decided.error);
    else if (closed)
        report_set_open(decided.filed, false);
}

void open_failure_review(open_failure_judge judge, const void *evidence)
{
    lock_take(&lock);
    for (struct failure *failure = failures; failure < failures + MOST_KEPT; failure++) {
        if (!is_undecided(failure))
            continue;
        decide(failure, judge(&failure->attempt, failure->outlook, evidence));
        lock_take(&lock);
    }
    lock_drop(&lock);
}

void open_failure_raise(const struct filed *filed)
{
    if (report_is_error(filed))
        return;
    lock_take(&lock);
    struct failure *found = NULL;
    for (struct failure *failure = failures; failure < failures + MOST_KEPT; failure++)
        if (failure->filed == filed && !(found && is_undecided(found)))
            found = failure;
    if (found)
        decide(found, OUTLOOK_IGNORED);
    else
        lock_drop(&lock);
}

static enum outlook judge_at_end(const struct goal_attempt *failed, enum outlook outlook,
                                 const void *succeeded)
{
    (void)failed;
    bool excused =
        outlook == OUTLOOK_EXCUSED || (outlook == OUTLOOK_DOUBTED && !report_total(SEVERITY_ERROR));
    return excused && *(const bool *)succeeded ? OUTLOOK_HANDLED : OUTLOOK_IGNORED;
}

void open_failure_settle(bool succeeded)
{
    open_failure_review(judge_at_end, &succeeded);
}

unsigned open_failure_unexcused(void)
{
    unsigned count = 0;
    lock_take(&lock);
    for (const struct failure *failure = failures; failure < failures + MOST_KEPT; failure++)
        count +=
            failure->filed && failure->outlook == OUTLOOK_OPEN && report_may_become_error(failure->filed);
    lock_drop(&lock);
    return count;
}

void open_failure_reset(void)
{
    memset(failures, 0, sizeof failures);
    open_failure_count = 0;
}
