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

static bool add_header(struct process *process, json_object *record)
{
    process->program = intern_field(record, "program");
    process->host = intern_field(record, "host");
    process->folder = intern_field(record, "folder");
    process->tag = intern_field(field(record, "options"), "CLBLAME_TAG");
    return true;
}

static bool is_same_finding(const struct logged_finding *one, const struct logged_finding *other)
{
    if (one->id || other->id)
        return one->id == other->id && one->rule == other->rule;
    return logged_finding_key(one) == logged_finding_key(other);
}

/* A predicted fault gets a second record when its symptom arrives. */
static bool add_finding(struct process *process, json_object *record)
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

/* A process that is killed cannot raise its open failures to errors, so they count as such until handled. */
static bool add_failure(struct process *process, json_object *record)
{
    const char *state = field_string(record, "state");
    uint64_t id = field_unsigned(record, "id");
    for (struct logged_finding *logged = process->findings; logged && id && state; logged = logged->next)
        if (logged->id == id)
            logged_finding_set_open(logged, strcmp(state, "open") == 0);
    return id && state;
}

static bool add_notice(struct process *process, json_object *record)
{
    const char *message = intern_field(record, "message");
    if (!message)
        return false;
    struct notice **link = &process->notices;
    while (*link)
        link = &(*link)->next;
    *link = allocated(calloc(1, sizeof **link));
    (*link)->message = message;
    return true;
}

static struct coverage *coverage_of(struct process *process)
{
    if (!process->coverage)
        process->coverage = allocated(calloc(1, sizeof *process->coverage));
    return process->coverage;
}

static bool add_unchecked(struct process *process, json_object *record)
{
    struct unchecked_group group = {intern_field(record, "check"), intern_field(record, "reason"),
                                    field_unsigned(record, "launches")};
    for (size_t i = 0; i < COVERAGE_KERNELS && i < field_count(record, "kernels"); i++)
        group.kernels[i] = intern_string(field_as_string(field_item(record, "kernels", i)));
    if (group.reason && group.launches)
        coverage_add_launches(coverage_of(process), &group);
    return group.reason;
}

static bool add_twin(struct process *process, json_object *record)
{
    process->built_twin |= !field_string(record, "refusal");
    return true;
}

/* The summary's counts take the place of the records that came before it. */
static void read_coverage(struct process *process, json_object *summary)
{
    free(process->coverage);
    process->coverage = NULL;
    for (size_t i = 0; i < field_count(summary, "unchecked"); i++)
        add_unchecked(process, field_item(summary, "unchecked", i));
    for (size_t i = 0; i < field_count(summary, "unchecked_sites"); i++) {
        const char *site = intern_string(field_as_string(field_item(summary, "unchecked_sites", i)));
        if (site)
            coverage_add_site(coverage_of(process), site);
    }
    if (process->bounds && !field(summary, "unchecked") && process->launches > process->checked_launches)
        coverage_add_launches(coverage_of(process),
                              &(struct unchecked_group){NULL, "the notices of the log say why",
                                                        process->launches - process->checked_launches});
}

static bool add_summary(struct process *process, json_object *record)
{
    process->ended = true;
    process->bounds = json_object_object_get_ex(record, "checked_launches", NULL);
    process->calls = field_unsigned(record, "calls");
    process->launches = field_unsigned(record, "launches");
    process->checked_launches = field_unsigned(record, "checked_launches");
    process->suppressed = field_unsigned(record, "suppressed");
    read_coverage(process, record);
    for (size_t i = 0; i < field_count(record, "counts"); i++) {
        json_object *item = field_item(record, "counts", i);
        uint64_t id = field_unsigned(item, "id"), count = field_unsigned(item, "count");
        for (struct logged_finding *logged = process->findings; logged && id && count; logged = logged->next)
            if (logged->id == id)
                logged->count = count;
    }
    return true;
}

bool log_set_add(struct log_set *logs, unsigned log, json_object *record)
{
    static const struct {
        const char *type;
        bool (*add)(struct process *process, json_object *record);
    } types[] = {{"header", add_header},  {"finding", add_finding}, {"failure", add_failure},
                 {"notice", add_notice},  {"twin", add_twin},       {"unchecked", add_unchecked},
                 {"summary", add_summary}};
    const char *type = field_string(record, "type");
    uint64_t pid = field_unsigned(record, "pid");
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
