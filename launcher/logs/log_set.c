#include "logs/log_set.h"

#include "cli/messages.h"
#include "logs/intern.h"

#include <stdlib.h>

/* Processes can share a log, and an id can come round again: each header starts a new process. */
static struct process *process_of(struct log_set *logs, unsigned log, uint64_t pid, bool starts)
{
    uint64_t key = hash_mix(hash_mix(1, log), pid) | 1;
    struct process *process = starts ? NULL : hash_map_get(&logs->current, key);
    if (process)
        return process;
    process = allocated(calloc(1, sizeof *process));
    process->pid = pid;
    if (!hash_map_put(&logs->current, key, process))
        message_exit("out of memory");
    *(logs->last ? &logs->last->next : &logs->first) = process;
    return logs->last = process;
}

static bool add_header(struct process *process, const struct json *record)
{
    process->program = intern_string_at(record, "program");
    process->host = intern_string_at(record, "host");
    process->folder = intern_string_at(record, "folder");
    process->tag = intern_string_at(json_member(record, "options"), "CLBLAME_TAG");
    return true;
}

static bool is_same_finding(const struct logged_finding *one, const struct logged_finding *other)
{
    if (one->id || other->id)
        return one->id == other->id && one->rule == other->rule;
    return logged_finding_key(one) == logged_finding_key(other);
}

/* A predicted fault gets a second record when its symptom arrives. */
static bool add_finding(struct process *process, const struct json *record)
{
    struct logged_finding *logged = parse_finding(record), **link = &process->findings;
    if (!logged)
        return false;
    while (*link && !is_same_finding(*link, logged))
        link = &(*link)->next;
    struct logged_finding *earlier = *link;
    if (earlier && logged_finding_compare(logged, earlier) < 0) {
        logged_finding_free(logged);
        return true;
    }
    *link = logged;
    if (earlier) {
        logged->next = earlier->next;
        logged->count = earlier->count;
        logged_finding_free(earlier);
    }
    return true;
}

static bool add_notice(struct process *process, const struct json *record)
{
    const char *message = intern_string_at(record, "message");
    if (!message)
        return false;
    struct notice **link = &process->notices;
    while (*link)
        link = &(*link)->next;
    *link = allocated(calloc(1, sizeof **link));
    (*link)->message = message;
    return true;
}

static bool add_summary(struct process *process, const struct json *record)
{
    process->ended = true;
    process->bounds = json_member(record, "checked_launches") != NULL;
    process->calls = json_unsigned_at(record, "calls");
    process->launches = json_unsigned_at(record, "launches");
    process->checked_launches = json_unsigned_at(record, "checked_launches");
    process->suppressed = json_unsigned_at(record, "suppressed");
    for (const struct json *item = json_items(record, "counts"); item; item = item->next) {
        uint64_t id = json_unsigned_at(item, "id"), count = json_unsigned_at(item, "count");
        for (struct logged_finding *logged = process->findings; logged && id && count; logged = logged->next)
            if (logged->id == id)
                logged->count = count;
    }
    return true;
}

bool log_set_add(struct log_set *logs, unsigned log, const struct json *record)
{
    static const struct {
        const char *type;
        bool (*add)(struct process *process, const struct json *record);
    } types[] = {
        {"header", add_header}, {"finding", add_finding}, {"notice", add_notice}, {"summary", add_summary}};
    const char *type = json_string_at(record, "type");
    uint64_t pid = json_unsigned_at(record, "pid");
    for (size_t i = 0; type && i < COUNT_OF(types); i++)
        if (strcmp(type, types[i].type) == 0)
            return types[i].add(process_of(logs, log, pid, types[i].add == add_header), record);
    return type != NULL;
}

void log_set_keep_only(struct log_set *logs, const char *tag)
{
    tag = intern_string(tag);
    logs->last = NULL;
    for (struct process **link = &logs->first; *link;) {
        if ((*link)->tag == tag) {
            logs->last = *link;
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
        }
    }
}
