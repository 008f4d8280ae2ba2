#include "blame/device_loss.h"

#include "base/thread.h"
#include "blame/fault_message.h"
#include "blame/late_refusal.h"
#include "common/heap.h"
#include "common/options.h"
#include "history/history.h"
#include "history/numbers.h"
#include "history/poll.h"

enum { MOST_PLATFORMS = 16, NVIDIA_ILLEGAL_ACCESS = -9999 };

/* For which the driver may be silent. */
#define PATIENCE (3 * SECOND)

/* What is known of one platform. */
struct record {
    cl_platform_id platform;
    bool dead;
    uint64_t context, place; /* of the first suspect, the second in the count of commands */
    struct finding *held;    /* a report that waits for the program to bring a symptom */
    struct filed *filed, *unexplained;
};

atomic_uint device_loss_count;
static struct lock lock;
static struct record records[MOST_PLATFORMS];
static atomic_uint record_count;
/* Held from collecting the evidence until the report is filed, so that threads which fail together get one
 * report. It is taken before `lock`, which guards the records. */
static struct lock verdict_lock;

bool device_loss_may_cause(cl_int code)
{
    return code == CL_OUT_OF_RESOURCES || code == CL_INVALID_COMMAND_QUEUE || code == NVIDIA_ILLEGAL_ACCESS ||
           code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
           code == CL_OUT_OF_HOST_MEMORY;
}

/* The caller holds `lock`. */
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

/* The caller holds verdict_lock. Returns the report, or NULL if none was held. */
static struct filed *file_held(struct record *record, struct symptom symptom)
{
    lock_take(&lock);
    struct finding *finding = record->held;
    record->held = NULL;
    lock_drop(&lock);
    if (!finding)
        return NULL;
    finding->symptom = symptom;
    finding->distance = symptom.code ? numbers_command_count() - record->place : 0;
    struct filed *filed = report_file(finding);
    lock_take(&lock);
    record->filed = filed;
    lock_drop(&lock);
    return filed;
}

/* Adds the symptom to the report of a platform that is known to be dead. The caller holds verdict_lock. */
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
    lock_take(&verdict_lock);
    bool dead = fold(platform, symptom);
    lock_drop(&verdict_lock);
    return dead;
}

static void question_driver(void *platform, atomic_uint *answers)
{
    poll_after_error(platform, answers);
}

static void wait_for_all(void *platform, atomic_uint *progress)
{
    (void)progress;
    poll_drain(platform);
}

/* Where only a wait finds a fault, one is tried. It also lasts long on a healthy device, so its silence
 * counts only if the program's own wait has failed. */
static bool driver_answers(cl_platform_id platform, enum clue clue)
{
    if (!thread_run_job("clblame-query", question_driver, platform, PATIENCE))
        return false;
    if (clue == CLUE_NONE || !evidence_needs_wait(platform))
        return true;
    return thread_run_job("clblame-query", wait_for_all, platform, PATIENCE) || clue != CLUE_FAILED_WAIT;
}

static struct record *record_loss(const struct verdict *verdict, struct inquiry inquiry)
{
    const struct pending *first = verdict->suspects;
    struct finding *finding = fault_message_for_verdict(verdict, inquiry);
    uint64_t place = evidence_count_through(first->command.position.sequence);
    lock_take(&lock);
    struct record *record = new_record(first->device->platform);
    device_loss_count++;
    *record = (struct record){record->platform, true, first->context, place, finding};
    lock_drop(&lock);
    evidence_set_dead(first->device->platform, true);
    return record;
}

static bool judge(cl_platform_id platform, struct symptom symptom, struct inquiry inquiry)
{
    struct evidence *evidence = evidence_collect(platform);
    if (!evidence)
        return false;
    late_refusal_report(evidence);
    struct verdict verdict = verdict_from(evidence, inquiry);
    struct record *record = verdict.count ? record_loss(&verdict, inquiry) : NULL;
    if (record && symptom.code)
        file_held(record, symptom);
    heap_free(evidence);
    return record;
}

/* The driver is questioned with no lock held, so threads that fail together each do that. The first to finish
 * writes the report, and the others find it there. */
bool device_loss_investigate(cl_platform_id platform, struct symptom symptom, enum clue clue)
{
    if (device_loss_is_known(platform, symptom))
        return true;
    bool in_flight = evidence_any_in_flight();
    struct inquiry inquiry = {.answered = in_flight && driver_answers(platform, clue),
                              .serial = options.sync};
    lock_take(&verdict_lock);
    bool explained = fold(platform, symptom) || (in_flight && judge(platform, symptom, inquiry)) ||
                     late_refusal_explains(platform, symptom);
    lock_drop(&verdict_lock);
    return explained;
}

void device_loss_confirm_waits(void)
{
    for (const struct device *failed; (failed = poll_unconfirmed());)
        device_loss_investigate(failed->platform, (struct symptom){0}, CLUE_NONE);
}

void device_loss_file_held(void)
{
    lock_take(&verdict_lock);
    for (unsigned i = 0; i < record_count; i++)
        file_held(&records[i], (struct symptom){0});
    lock_drop(&verdict_lock);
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
