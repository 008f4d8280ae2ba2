#include "logs/log_set.h"

#include "cli/messages.h"

#include <stdlib.h>

enum { RECORDS_BETWEEN_MERGES = 4096, MOST_HELD = 50000 };

struct held_process {
    struct process process;
    bool is_wanted, is_replaced;
    struct held_process *next;
};

static uint64_t key_of(uint64_t pid)
{
    return hash_mix(1, pid) | 1;
}

static void merge_held(struct log_set *logs, bool all)
{
    logs->last = NULL;
    logs->records_since_merge = 0;
    for (struct held_process **link = &logs->first, *held; (held = *link);) {
        if (!all && !held->process.ended && !held->is_replaced) {
            logs->last = held;
            link = &held->next;
            continue;
        }
        *link = held->next;
        if (held->is_wanted)
            merged_findings_add(&logs->merged, &held->process);
        hash_map_remove(&logs->by_pid, key_of(held->process.name.pid), held);
        process_clear(&held->process);
        free(held);
        logs->held--;
    }
}

/* Processes can share a log, and an id can come round again: each header starts a new process. */
static struct held_process *process_of(struct log_set *logs, json_object *record, bool is_header)
{
    uint64_t pid = field_unsigned(record, "pid");
    struct held_process *held = hash_map_get(&logs->by_pid, key_of(pid));
    if (held && !is_header)
        return held;
    if (held)
        held->is_replaced = true;
    if (logs->records_since_merge > RECORDS_BETWEEN_MERGES)
        merge_held(logs, logs->held > MOST_HELD);

    const char *tag = field_string(field(record, "options"), "CLBLAME_TAG");
    held = allocated(calloc(1, sizeof *held));
    held->process = (struct process){.name.pid = pid, .serial = ++logs->serial};
    held->is_wanted = !logs->tag || (tag && strcmp(tag, logs->tag) == 0);
    if (!hash_map_put(&logs->by_pid, key_of(pid), held))
        message_exit("out of memory");
    *(logs->last ? &logs->last->next : &logs->first) = held;
    logs->held++;
    return logs->last = held;
}

bool log_set_add(struct log_set *logs, json_object *record)
{
    const char *type = field_string(record, "type");
    if (!type || !process_takes(type))
        return type;
    logs->records_since_merge++;
    struct held_process *held = process_of(logs, record, strcmp(type, "header") == 0);
    return !held->is_wanted || process_add(&held->process, type, record);
}

void log_set_end_log(struct log_set *logs)
{
    merge_held(logs, true);
}
