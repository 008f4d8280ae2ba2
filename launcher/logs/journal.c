#include "logs/journal.h"

#include "cli/say.h"
#include "logs/store.h"

#include <stdlib.h>

/* Processes can share a log, and an id can come round again: each header starts a new process. */
static struct process *process_of(struct journal *journal, unsigned log, uint64_t pid, bool starts)
{
    uint64_t key = hash_mix(hash_mix(1, log), pid) | 1;
    struct process *process = starts ? NULL : hash_map_get(&journal->current, key);
    if (process)
        return process;
    process = allocated(calloc(1, sizeof *process));
    process->pid = pid;
    if (!hash_map_put(&journal->current, key, process))
        say_and_exit("out of memory");
    *(journal->last ? &journal->last->next : &journal->first) = process;
    return journal->last = process;
}

static bool add_header(struct process *process, const struct json *record)
{
    process->program = store_string_at(record, "program");
    process->host = store_string_at(record, "host");
    process->folder = store_string_at(record, "folder");
    process->tag = store_string_at(json_member(record, "options"), "CLBLAME_TAG");
    return true;
}

static bool is_same_finding(const struct entry *one, const struct entry *other)
{
    if (one->id || other->id)
        return one->id == other->id && one->rule == other->rule;
    return entry_key(one) == entry_key(other);
}

/* A predicted fault gets a second record when its symptom arrives. */
static bool add_finding(struct process *process, const struct json *record)
{
    struct entry *entry = entry_from_json(record), **link = &process->entries;
    if (!entry)
        return false;
    while (*link && !is_same_finding(*link, entry))
        link = &(*link)->next;
    struct entry *earlier = *link;
    if (earlier && entry_compare(entry, earlier) < 0) {
        entry_free(entry);
        return true;
    }
    *link = entry;
    if (earlier) {
        entry->next = earlier->next;
        entry->count = earlier->count;
        entry_free(earlier);
    }
    return true;
}

static bool add_notice(struct process *process, const struct json *record)
{
    const char *message = store_string_at(record, "message");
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
        for (struct entry *entry = process->entries; entry && id && count; entry = entry->next)
            if (entry->id == id)
                entry->count = count;
    }
    return true;
}

bool journal_add(struct journal *journal, unsigned log, const struct json *record)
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
            return types[i].add(process_of(journal, log, pid, types[i].add == add_header), record);
    return type != NULL;
}

void journal_keep_only(struct journal *journal, const char *tag)
{
    tag = store_string(tag);
    journal->last = NULL;
    for (struct process **link = &journal->first; *link;) {
        if ((*link)->tag == tag) {
            journal->last = *link;
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
        }
    }
}
