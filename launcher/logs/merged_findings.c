#include "logs/merged_findings.h"

#include "cli/messages.h"
#include "common/cause.h"
#include "logs/budget.h"
#include "logs/finding_store.h"

#include <stdlib.h>

enum { MOST_PIDS_KEPT = 4096 };

/* What one process kept apart, such as two unset arguments of one launch, stays apart. */
static struct group *choose_group(struct group *group, const struct logged_finding *logged,
                                  const struct process *process)
{
    struct group *first_free = NULL;
    for (; group; group = group->same_key) {
        if (group->latest_serial == process->serial)
            continue;
        if (strcmp(strbuf_string(&group->logged->finding.message), strbuf_string(&logged->finding.message)) ==
            0)
            return group;
        first_free = first_free ? first_free : group;
    }
    return first_free;
}

static struct group *add_group(struct merged_findings *merged, uint64_t key)
{
    struct group *group = allocated(calloc(1, sizeof *group));
    struct group *first = allocated(hash_map_add(&merged->by_key, key, group));
    budget_spend(sizeof *group);
    if (first != group) {
        while (first->same_key)
            first = first->same_key;
        first->same_key = group;
    }
    *(merged->last_group ? &merged->last_group->next : &merged->groups) = group;
    return merged->last_group = group;
}

static void merge_one(struct merged_findings *merged, const struct occurrence *occurrence,
                      const struct process *process)
{
    const struct logged_finding *logged =
        occurrence->is_open ? finding_store_raised(occurrence->logged) : occurrence->logged;
    uint64_t key = logged_finding_key(logged);
    struct group *group = choose_group(hash_map_get(&merged->by_key, key), logged, process);
    if (!group)
        group = add_group(merged, key);
    if (!group->logged || logged_finding_compare(logged, group->logged) > 0)
        group->logged = logged;
    if (group->process_count < MOST_NAMED_PROCESSES)
        group->named[group->process_count] = process->name;
    group->process_count++;
    group->has_unranked |= !process->has_rank || !ranks_add(&group->ranks, process->rank);
    group->latest_serial = process->serial;
    if (__builtin_add_overflow(group->count, occurrence->count, &group->count))
        group->count = UINT64_MAX;
}

static void merge_notice(struct merged_findings *merged, const struct notice *notice)
{
    if (hash_map_get(&merged->known_notices, (uintptr_t)notice->message))
        return;
    struct notice *copy = allocated(calloc(1, sizeof *copy));
    budget_spend(sizeof *copy);
    *copy = (struct notice){notice->message, notice->is_about_options};
    allocated(hash_map_add(&merged->known_notices, (uintptr_t)notice->message, copy));
    *(merged->last_notice ? &merged->last_notice->next : &merged->notices) = copy;
    merged->last_notice = copy;
}

static void add_totals(struct merged_findings *merged, const struct process *process)
{
    merged->first_host = merged->processes++ ? merged->first_host : process->name.host;
    merged->many_hosts |= process->name.host != merged->first_host;
    merged->had_signal |= process->had_signal && !process->ended;
    merged->rank_count = process->rank_count > merged->rank_count ? process->rank_count : merged->rank_count;
    if (!process->ended && merged->unfinished < MOST_PIDS_KEPT)
        strbuf_append(&merged->unfinished_pids, (const char *)&process->name.pid, sizeof process->name.pid);
    for (int severity = 0; severity < SEVERITY_COUNT; severity++) {
        merged->by_severity[severity] += process->dropped[severity];
        merged->dropped += process->dropped[severity];
    }
    merged->unfinished += !process->ended;
    merged->bounds |= process->bounds;
    merged->calls += process->calls;
    merged->launches += process->launches;
    merged->checked_launches += process->checked_launches;
    merged->suppressed += process->suppressed;
}

static void add_coverage(struct merged_findings *merged, const struct process *process)
{
    const struct coverage *coverage = process->coverage;
    merged->has_checked_launch |= process->ended ? process->checked_launches > 0 : process->built_twin;
    for (unsigned i = 0; coverage && i < coverage->group_count; i++)
        coverage_add_launches(&merged->coverage, &coverage->groups[i]);
    for (unsigned i = 0; coverage && i < coverage->site_count; i++)
        coverage_add_site(&merged->coverage, coverage->sites[i]);
    if (merged->require_checked && !process->bounds && process->launches)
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

void merged_findings_add(struct merged_findings *merged, const struct process *process)
{
    add_totals(merged, process);
    add_coverage(merged, process);
    for (uint32_t i = 0; i < process->finding_count; i++)
        merge_one(merged, &process->findings[i], process);
    for (const struct notice *notice = process->notices; notice; notice = notice->next)
        merge_notice(merged, notice);
}

static void follow(struct group *leader, struct group *group)
{
    group->is_follower = true;
    *(leader->last_follower ? &leader->last_follower->followers : &leader->followers) = group;
    leader->last_follower = group;
    leader->follower_count++;
}

void merged_findings_finish(struct merged_findings *merged)
{
    static struct hash_map leaders;
    sort_worst_first(merged);
    for (struct group *group = merged->groups; group; group = group->next) {
        struct cause cause = cause_of(&group->logged->finding);
        struct group *leader = NULL;
        for (size_t i = 0; !leader && i < COUNT_OF(cause.keys); i++)
            leader = cause.keys[i] ? hash_map_get(&leaders, cause.keys[i]) : NULL;
        if (leader)
            follow(leader, group);
        for (size_t i = 0; i < COUNT_OF(cause.keys); i++)
            if (cause.keys[i])
                allocated(hash_map_add(&leaders, cause.keys[i], leader ? leader : group));
    }
}
