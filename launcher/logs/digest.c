#include "logs/digest.h"

#include "cli/say.h"

#include <stdlib.h>

struct merger {
    struct hash_map groups, notices;
    struct group **last_group;
    struct notice **last_notice;
};

/* What one process kept apart, such as two unset arguments of one launch, stays apart. */
static struct group *choose_group(struct group *group, const struct entry *entry,
                                  const struct process *process)
{
    struct group *first_free = NULL;
    for (; group; group = group->sibling) {
        if (group->latest == process)
            continue;
        if (strcmp(strbuf_string(&group->entry->finding.message), strbuf_string(&entry->finding.message)) ==
            0)
            return group;
        first_free = first_free ? first_free : group;
    }
    return first_free;
}

static struct group *add_group(struct merger *merger, uint64_t key)
{
    struct group *group = allocated(calloc(1, sizeof *group));
    struct group *eldest = allocated(hash_map_add(&merger->groups, key, group));
    if (eldest != group) {
        while (eldest->sibling)
            eldest = eldest->sibling;
        eldest->sibling = group;
    }
    *merger->last_group = group;
    merger->last_group = &group->next;
    return group;
}

static void merge_entry(struct merger *merger, const struct entry *entry, const struct process *process)
{
    uint64_t key = entry_key(entry);
    struct group *group = choose_group(hash_map_get(&merger->groups, key), entry, process);
    if (!group)
        group = add_group(merger, key);
    if (!group->entry || entry_compare(entry, group->entry) > 0) {
        group->entry = entry;
        group->process = process;
    }
    if (group->process_count < MOST_NAMED_PROCESSES)
        group->named[group->process_count] = process;
    group->process_count++;
    group->latest = process;
    if (__builtin_add_overflow(group->count, entry->count, &group->count))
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

static void add_totals(struct digest *digest, const struct process *process)
{
    digest->processes++;
    digest->unfinished += !process->ended;
    digest->bounds |= process->bounds;
    digest->calls += process->calls;
    digest->launches += process->launches;
    digest->checked_launches += process->checked_launches;
    digest->suppressed += process->suppressed;
}

/* Within a severity the order stays that of the logs, since the first error often explains the others. */
static void sort_worst_first(struct digest *digest)
{
    struct group *rest = digest->groups, **end = &digest->groups;
    for (int severity = SEVERITY_COUNT - 1; severity >= 0; severity--) {
        for (struct group **link = &rest; *link;) {
            struct group *group = *link;
            if ((int)group->entry->finding.severity != severity) {
                link = &group->next;
                continue;
            }
            *link = group->next;
            *end = group;
            end = &group->next;
            digest->by_severity[severity]++;
        }
    }
    *end = NULL;
}

void digest_make(struct digest *digest, const struct journal *journal)
{
    *digest = (struct digest){0};
    struct merger merger = {.last_group = &digest->groups, .last_notice = &digest->notices};
    for (const struct process *process = journal->first; process; process = process->next) {
        add_totals(digest, process);
        digest->many_hosts |= process->host != journal->first->host;
        for (const struct entry *entry = process->entries; entry; entry = entry->next)
            merge_entry(&merger, entry, process);
        for (const struct notice *notice = process->notices; notice; notice = notice->next)
            merge_notice(&merger, notice->message);
    }
    sort_worst_first(digest);
}
