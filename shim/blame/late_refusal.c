#include "blame/late_refusal.h"

#include "blame/fault_message.h"

static struct {
    cl_platform_id platform;
    cl_int status;
    struct filed *filed;
} newest;

static void report(const struct pending *pending)
{
    const struct command_facts *command = &pending->command;
    struct filed *filed = report_find(command->suspect_key);
    struct symptom status = {.code = pending->status};
    if (filed)
        report_confirm(filed, status);
    else
        filed = report_file(fault_message_refusal(pending));
    newest.platform = pending->device->platform;
    newest.status = pending->status;
    newest.filed = filed;
}

void late_refusal_report(struct evidence *evidence)
{
    for (struct pending *pending = evidence->commands; pending < evidence->commands + evidence->count;
         pending++) {
        bool follows_one = pending->status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
                           pending->device->platform == newest.platform;
        if (pending->progress != PROGRESS_REFUSED && !follows_one)
            continue;
        if (!follows_one)
            report(pending);
        pending->progress = PROGRESS_REFUSED;
        evidence_forget(pending);
    }
}

bool late_refusal_explains(cl_platform_id platform, struct symptom symptom)
{
    bool explains =
        newest.filed && (!platform || platform == newest.platform) &&
        (symptom.code == newest.status || symptom.code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    if (explains && !report_confirm(newest.filed, symptom))
        report_count(newest.filed);
    return explains;
}
