#include "blame/device_loss.h"

#include "base/thread.h"
#include "blame/fault_message.h"
#include "common/heap.h"
#include "history/history.h"
#include "history/poll.h"

enum { MOST_PLATFORMS = 16, NVIDIA_ILLEGAL_ACCESS = -9999 };

/* For which the driver may be silent. */
#define DEADLINE (3 * SECOND)
#define PAUSE (MILLISECOND / 10)

struct record {
    cl_platform_id platform;
    bool dead;
    uint64_t context, sequence; /* of the first suspect */
    struct finding *held;
    struct filed *filed, *unexplained;
};

atomic_uint device_loss_count;
static struct lock lock;
static struct record records[MOST_PLATFORMS];
static atomic_uint record_count;
/* Held through an investigation, so that threads which fail together get one report. Its holder makes no
 * driver call, and waits for none beyond the deadline. */
static struct lock investigation_lock;

bool device_loss_may_cause(cl_int code)
{
    return code == CL_OUT_OF_RESOURCES || code == CL_INVALID_COMMAND_QUEUE || code == NVIDIA_ILLEGAL_ACCESS ||
           code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
           code == CL_OUT_OF_HOST_MEMORY;
}

/* Needs the lock. */
static struct record *record_of(cl_platform_id platform)
{
    for (struct record *record = records; record < records + record_count; record++)
        if (record->platform == platform || (!platform && record->dead))
            return record;
    return NULL;
}

static struct record *new_record(cl_platform_id platform)
{
    struct record *record = record_of(platform);
    if (!record)
        record = &records[record_count < MOST_PLATFORMS ? record_count++ : MOST_PLATFORMS - 1];
    record->platform = platform;
    return record;
}

/* Needs the court. Returns the report, or NULL if none was held. */
static struct filed *file_held(struct record *record, struct symptom symptom)
{
    lock_take(&lock);
    struct finding *finding = record->held;
    record->held = NULL;
    lock_drop(&lock);
    if (!finding)
        return NULL;
    finding->symptom = symptom;
    finding->distance = symptom.code ? history_newest() - record->sequence : 0;
    struct filed *filed = report_file(finding);
    lock_take(&lock);
    record->filed = filed;
    lock_drop(&lock);
    return filed;
}

static bool fold(cl_platform_id platform, struct symptom symptom)
{
    lock_take(&lock);
    struct record *record = record_of(platform);
    bool dead = record && record->dead;
    struct filed *filed = dead ? record->filed : NULL;
    lock_drop(&lock);
    if (dead && symptom.code && !file_held(record, symptom) && filed) {
        if (!report_confirm(filed, symptom))
            report_count(filed);
    }
    return dead;
}

bool device_loss_is_known(cl_platform_id platform, struct symptom symptom)
{
    if (!record_count)
        return false;
    lock_take(&investigation_lock);
    bool dead = fold(platform, symptom);
    lock_drop(&investigation_lock);
    return dead;
}

/* Shared with a thread that may never return, so the last to leave frees it. */
struct inquest {
    cl_platform_id platform;
    atomic_uint answers, users;
};

static void leave(struct inquest *inquest)
{
    if (--inquest->users == 0)
        heap_free(inquest);
}

static void question_driver(void *argument)
{
    struct inquest *inquest = argument;
    poll_after_error(inquest->platform, &inquest->answers);
    leave(inquest);
}

static bool hold_inquest(cl_platform_id platform)
{
    struct inquest *inquest = heap_alloc(sizeof *inquest);
    if (inquest)
        *inquest = (struct inquest){platform, .users = 2};
    if (!inquest || !thread_start("clblame-inquest", question_driver, inquest)) {
        heap_free(inquest);
        /* With no thread there is no deadline, but a hang here is one that the program is about to meet. */
        atomic_uint unwatched = 0;
        poll_after_error(platform, &unwatched);
        return true;
    }
    unsigned answers = 0;
    for (uint64_t heard = clock_now(); inquest->users > 1 && clock_now() - heard < DEADLINE;
         clock_sleep(PAUSE)) {
        heard = answers == inquest->answers ? heard : clock_now();
        answers = inquest->answers;
    }
    bool answered = inquest->users == 1;
    leave(inquest);
    return answered;
}

static struct record *record_death(const struct verdict *verdict, struct inquiry inquiry)
{
    const struct pending *first = verdict->suspects[0];
    struct finding *finding = fault_message_for_verdict(verdict, inquiry);
    lock_take(&lock);
    struct record *record = new_record(first->device->platform);
    device_loss_count++;
    *record =
        (struct record){record->platform, true, first->context, first->command.position.sequence, finding};
    lock_drop(&lock);
    evidence_set_dead(first->device->platform, true);
    return record;
}

static bool investigate(cl_platform_id platform, struct symptom symptom)
{
    struct inquiry inquiry = {.answered = hold_inquest(platform)};
    struct evidence *evidence = evidence_collect((struct evidence_filter){.platform = platform});
    struct verdict verdict = evidence ? verdict_from(evidence, inquiry) : (struct verdict){0};
    struct record *record = verdict.count ? record_death(&verdict, inquiry) : NULL;
    if (record && symptom.code)
        file_held(record, symptom);
    evidence_free(evidence);
    return record;
}

bool device_loss_investigate(cl_platform_id platform, struct symptom symptom)
{
    lock_take(&investigation_lock);
    bool dead = fold(platform, symptom) || (evidence_any_in_flight() && investigate(platform, symptom));
    lock_drop(&investigation_lock);
    return dead;
}

void device_loss_file_held(void)
{
    lock_take(&investigation_lock);
    for (unsigned i = 0; i < record_count; i++)
        file_held(&records[i], (struct symptom){0});
    lock_drop(&investigation_lock);
}

bool device_loss_accounts_for(cl_platform_id platform, uint64_t context)
{
    lock_take(&lock);
    const struct record *record = record_of(platform);
    struct filed *filed = !record                                 ? NULL
                          : context && record->context == context ? record->filed
                                                                  : record->unexplained;
    lock_drop(&lock);
    report_count(filed);
    return filed;
}

void device_loss_note_unexplained(cl_platform_id platform, struct filed *filed)
{
    lock_take(&lock);
    if (platform)
        new_record(platform)->unexplained = filed;
    lock_drop(&lock);
}

void device_loss_note_life(cl_platform_id platform, unsigned losses)
{
    if (!record_count || !platform)
        return;
    lock_take(&lock);
    struct record *record = record_of(platform);
    bool revived = record && record->dead && !record->held && losses == device_loss_count;
    if (record)
        record->unexplained = NULL;
    if (revived)
        record->dead = false;
    lock_drop(&lock);
    if (revived)
        evidence_set_dead(platform, false);
}
