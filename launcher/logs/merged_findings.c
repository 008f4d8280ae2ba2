#include "logs/merged_findings.h"

#include "cli/messages.h"

#include <stdlib.h>

struct merger {
    struct hash_map groups, notices;
    struct group **last_group;
    struct notice **last_notice;
};

/* What one process kept apart, such as two unset arguments of one launch, stays apart. */
static struct group *choose_group(struct group *group, const struct logged_finding *logged,
                                  const struct process *process)
{
    struct group *first_free = NULL;
    for (; group; group = group->same_key) {
        if (group->latest == process)
            continue;
        if (strcmp(strbuf_string(&group->logged->finding.message), strbuf_string(&logged->finding.message)) ==
            0)
            return group;
        first_free = first_free ? first_free : group;
    }
    return first_free;
}

static struct group *add_group(struct merger *merger, uint64_t key)
{
    struct group *group = allocated(calloc(1, sizeof *group));
    struct group *first = allocated(hash_map_add(&merger->groups, key, group));
    if (first != group) {
        while (first->same_key)
            first = first->same_key;
        first->same_key = group;
    }
    *merger->last_group = group;
    merger->last_group = &group->next;
    return group;
}

static void merge_one(struct merger *merger, const struct logged_finding *logged,
                      const struct process *process)
{
    uint64_t key = logged_finding_key(logged);
    struct group *group = choose_group(hash_map_get(&merger->groups, key), logged, process);
    if (!group)
        group = add_group(merger, key);
    if (!group->logged || logged_finding_compare(logged, group->logged) > 0) {
        group->logged = logged;
        group->process = process;
    }
    if (group->process_count < MOST_NAMED_PROCESSES)
        group->named[group->process_count] = process;
    group->process_count++;
    group->latest = process;
    if (__builtin_add_overflow(group->count, logged->count, &group->count))
        group->count = UINT64_MAX;
}

static void merge_notice(struct merger *merger, const char *message)
{
    if (hash_map_get(&merger->notices, (uintptr_t)message))
        return;
    struct notice *notice = allocated(calloc(1, sizeof *notice));
    notice->message = message;
    *merger->last_notice = allocated(hash_map_add(&merger->notices, (uintptr_t)message, notice));
    merger->last_notice = &notice->next;
}

static void add_totals(struct merged_findings *merged, const struct process *process)
{
    merged->processes++;
    merged->unfinished += !process->ended;
    merged->bounds |= process->bounds;
    merged->calls += process->calls;
    merged->launches += process->launches;
    merged->checked_launches += process->checked_launches;
    merged->suppressed += process->suppressed;
}

static void add_coverage(struct merged_findings *merged, const struct process *process, bool require_checked)
{
    const struct coverage *coverage = process->coverage;
    merged->has_checked_launch |= process->ended ? process->checked_launches > 0 : process->built_twin;
    for (unsigned i = 0; coverage && i < coverage->group_count; i++)
        coverage_add_launches(&merged->coverage, &coverage->groups[i]);
    for (unsigned i = 0; coverage && i < coverage->site_count; i++)
        coverage_add_site(&merged->coverage, coverage->sites[i]);
    if (require_checked && !process->bounds && process->launches)
        coverage_add_launches(
            &merged->coverage,
            &(struct unchecked_group){NULL, "its process ran without --bounds", process->launches});
}

bool merged_findings_meet_requirement(const struct merged_findings *merged)
{
    const char *shortfall = coverage_shortfall(&merged->coverage, merged->has_checked_launch);
    if (shortfall)
        message_print("--require-checked fails this run: %s", shortfall);
    return !shortfall;
}

/* Within a severity the order stays that of the logs, since the first error often explains the others. */
static void sort_worst_first(struct merged_findings *merged)
{
    struct group *rest = merged->groups, **end = &merged->groups;
    for (int severity = SEVERITY_COUNT - 1; severity >= 0; severity--) {
        for (struct group **link = &rest; *link;) {
            struct group *group = *link;
            if ((int)group->logged->finding.severity != severity) {
                link = &group->next;
                continue;
            }
            *link = group->next;
            *end = group;
            end = &group->next;
            merged->by_severity[severity]++;
        }
    }
    *end = NULL;
}

void merge_findings(struct merged_findings *merged, const struct log_set *logs, bool require_checked)
{
    *merged = (struct merged_findings){0};
    struct merger merger = {.last_group = &merged->groups, .last_notice = &merged->notices};
    for (const struct process *process = logs->first; process; process = process->next) {
        add_totals(merged, process);
        add_coverage(merged, process, require_checked);
        merged->many_hosts |= process->host != logs->first->host;
        for (const struct logged_finding *logged = process->findings; logged; logged = logged->next)
            merge_one(&merger, logged, process);
        for (const struct notice *notice = process->notices; notice; notice = notice->next)
            merge_notice(&merger, notice->message);
    }
    sort_worst_first(merged);
}
