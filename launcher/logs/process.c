#include "logs/process.h"

#include "cli/messages.h"
#include "common/hash_map.h"
#include "logs/budget.h"
#include "logs/finding_store.h"
#include "logs/intern.h"

#include <stdlib.h>

/* That one process has with the same words at the same place. Further ones are counted under the last. */
enum { MOST_ALIKE = 16, MOST_NOTICES = 250 };

/* Such as "run.py" in "python3 -u run.py". */
static const char *find_script(json_object *header)
{
    for (size_t i = 1; i < field_count(header, "arguments") && i < 8; i++) {
        const char *argument = field_as_string(field_item(header, "arguments", i));
        const char *dot = argument ? strrchr(argument, '.') : NULL;
        if (dot && strcmp(dot, ".py") == 0)
            return intern_string(argument);
    }
    return NULL;
}

static bool add_header(struct process *process, json_object *record)
{
    process->name.program = intern_field(record, "program");
    process->name.host = intern_field(record, "host");
    process->folder = intern_field(record, "folder");
    process->script = find_script(record);
    process->has_rank =
        json_object_is_type(field(record, "rank"), json_type_int) && field_signed(record, "rank") >= 0;
    process->rank = field_unsigned(record, "rank");
    process->rank_count = field_unsigned(record, "ranks");
    return true;
}

/* Ids go up, with gaps where findings were suppressed, so the search starts at the id's own position. */
static struct occurrence *find_by_id(struct process *process, uint32_t id)
{
    uint32_t count = process->finding_count, start = id < count ? id : count;
    for (uint32_t i = 1; id && id <= process->highest_id && i <= count; i++)
        if (process->findings[(start + count - i) % count].id == id)
            return &process->findings[(start + count - i) % count];
    return NULL;
}

static struct occurrence *find_earlier(struct process *process, uint32_t id,
                                       const struct logged_finding *logged)
{
    struct occurrence *earlier = find_by_id(process, id);
    for (uint32_t i = 0; !id && !earlier && i < process->finding_count; i++)
        if (!process->findings[i].id &&
            logged_finding_key(process->findings[i].logged) == logged_finding_key(logged))
            earlier = &process->findings[i];
    return earlier && earlier->logged->rule == logged->rule ? earlier : NULL;
}

static void append(struct process *process, struct logged_finding *logged, uint32_t id)
{
    logged->latest_uses = logged->latest_serial == process->serial ? logged->latest_uses + 1 : 1;
    logged->latest_serial = process->serial;
    if (logged->latest_uses > MOST_ALIKE) {
        process->findings[logged->latest_index].count++;
        return;
    }
    if (process->finding_count == process->finding_room) {
        process->finding_room += process->finding_room / 8 + 4;
        process->findings =
            allocated(reallocarray(process->findings, process->finding_room, sizeof *process->findings));
    }
    logged->latest_index = process->finding_count;
    process->findings[process->finding_count++] = (struct occurrence){logged, 1, id};
    process->highest_id = id > process->highest_id ? id : process->highest_id;
}

/* A predicted fault gets a second record when its symptom arrives. */
static bool add_finding(struct process *process, json_object *record)
{
    enum severity severity = parse_finding_severity(record);
    budget_open_reserve(severity == SEVERITY_ERROR);
    struct logged_finding *parsed = parse_finding(record), *logged = NULL;
    if (parsed) {
        parsed->folder = process->folder;
        parsed->script = process->script;
        process->had_signal |= parsed->finding.symptom.signal != 0;
        logged = finding_store_keep(parsed, process->serial);
        process->dropped[severity] += !logged;
    }
    budget_open_reserve(false);
    if (!logged)
        return parsed != NULL;
    uint32_t id = field_unsigned(record, "id");
    struct occurrence *earlier = find_earlier(process, id, logged);
    if (!earlier)
        append(process, logged, id);
    else if (logged_finding_compare(logged, earlier->logged) >= 0)
        earlier->logged = logged;
    return true;
}

/* A process that is killed cannot raise its open failures to errors, so they count as such until handled. */
static bool add_failure(struct process *process, json_object *record)
{
    const char *state = field_string(record, "state");
    uint32_t id = field_unsigned(record, "id");
    struct occurrence *failure = find_by_id(process, id);
    if (failure && state)
        failure->is_open = strcmp(state, "open") == 0;
    return id && state;
}

static bool add_notice(struct process *process, json_object *record)
{
    const char *message = intern_field(record, "message");
    if (!message)
        return false;
    struct notice **link = &process->notices;
    for (unsigned count = 0; *link; link = &(*link)->next)
        if ((*link)->message == message || ++count == MOST_NOTICES)
            return true;
    *link = allocated(calloc(1, sizeof **link));
    (*link)->message = message;
    (*link)->is_about_options = json_object_get_boolean(field(record, "about_options"));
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
        struct occurrence *counted = find_by_id(process, field_unsigned(item, "id"));
        if (counted && field_unsigned(item, "count"))
            counted->count = field_unsigned(item, "count");
    }
    return true;
}

typedef bool (*record_reader)(struct process *process, json_object *record);

static record_reader reader_of(const char *type)
{
    static const struct {
        const char *type;
        record_reader add;
    } types[] = {{"header", add_header},  {"finding", add_finding}, {"failure", add_failure},
                 {"notice", add_notice},  {"twin", add_twin},       {"unchecked", add_unchecked},
                 {"summary", add_summary}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(type, types[i].type) == 0)
            return types[i].add;
    return NULL;
}

bool process_takes(const char *type)
{
    return reader_of(type) != NULL;
}

bool process_add(struct process *process, const char *type, json_object *record)
{
    record_reader add = reader_of(type);
    return add && add(process, record);
}

void process_clear(struct process *process)
{
    for (struct notice *next; process->notices; process->notices = next) {
        next = process->notices->next;
        free(process->notices);
    }
    free(process->findings);
    free(process->coverage);
}
