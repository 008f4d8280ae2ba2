#include "logs/parse_finding.h"

#include "cli/messages.h"
#include "common/cl_names.h"
#include "common/hash_map.h"
#include "logs/intern.h"

#include <signal.h>
#include <stdlib.h>

static struct site read_site(json_object *site)
{
    return (struct site){.call = intern_field(site, "call"),
                         .stack = intern_stack(site),
                         .kernel = intern_field(site, "kernel"),
                         .launch = field_unsigned(site, "launch"),
                         .queue = field_unsigned(site, "queue"),
                         .role = intern_field(site, "role")};
}

static void read_other_sites(struct finding *finding, json_object *record)
{
    size_t listed = field_count(record, "candidates"), total = field_unsigned(record, "candidate_count");
    finding->candidates = listed ? allocated(calloc(listed, sizeof *finding->candidates)) : NULL;
    finding->candidate_total = total > listed ? total : listed;
    for (size_t i = 0; i < listed; i++) {
        struct site site = read_site(field_item(record, "candidates", i));
        if (site.call)
            finding->candidates[finding->candidate_count++] = site;
    }
    for (size_t i = 0; i < field_count(record, "related") && finding->related_count < MOST_RELATED; i++) {
        struct site site = read_site(field_item(record, "related", i));
        if (site.role)
            finding->related[finding->related_count++] = site;
    }
}

static struct symptom read_symptom(json_object *object)
{
    struct symptom symptom = {read_site(object), (int)field_signed(object, "code")};
    const char *signal = field_string(object, "signal");
    for (int number = 1; signal && number < NSIG; number++)
        if (strcmp(signal, names_signal(number).string) == 0)
            symptom.signal = number;
    return symptom.code || symptom.signal ? symptom : (struct symptom){0};
}

static struct location read_location(json_object *owner)
{
    json_object *location = field(owner, "location");
    return (struct location){intern_field(location, "file"), (unsigned)field_unsigned(location, "line")};
}

/* Only the place: the message and the details already have the numbers. */
static struct access read_access(json_object *access)
{
    return (struct access){.kind = intern_field(access, "kind"),
                           .file = intern_field(access, "file"),
                           .source = intern_field(access, "source"),
                           .argument = intern_field(access, "argument"),
                           .line = (unsigned)field_unsigned(access, "line"),
                           .location = read_location(access)};
}

static int index_of(const char *name, const char *const *names, size_t count, int otherwise)
{
    for (size_t i = 0; name && i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return (int)i;
    return otherwise;
}

enum severity parse_finding_severity(json_object *record)
{
    return index_of(field_string(record, "severity"), severity_names, SEVERITY_COUNT, SEVERITY_WARNING);
}

static void read_rule_and_severity(struct logged_finding *logged, json_object *record)
{
    struct finding *finding = &logged->finding;
    enum rule rule = rule_nearest(logged->rule);
    logged->known_rule = strcmp(logged->rule, rule_table[rule].id) == 0 ? &rule_table[rule] : NULL;
    /* The renderer has no special words for this rule, so it can stand in for one that is not known. */
    finding->rule = logged->known_rule ? rule : RULE_API_ERROR;
    finding->severity = parse_finding_severity(record);
    logged->certainty = intern_field(record, "certainty");
    finding->certainty =
        index_of(logged->certainty, certainty_names, COUNT_OF(certainty_names), CERTAINTY_CANDIDATES);
}

static void read_texts(struct logged_finding *logged, json_object *record)
{
    struct finding *finding = &logged->finding;
    const char *message = field_string(record, "message"), *next = field_string(record, "next");
    strbuf_add(&finding->message, message ? message : logged->rule);
    if (!next || !*next)
        next = logged->known_rule ? logged->known_rule->advice : "ask a newer clblame to explain this rule";
    strbuf_add(&finding->next, next);
    for (size_t i = 0; i < field_count(record, "details"); i++) {
        const char *line = field_as_string(field_item(record, "details", i));
        if (line)
            strbuf_append(&finding->details, line, strlen(line) + 1);
    }
}

struct logged_finding *parse_finding(json_object *record)
{
    const char *rule = intern_field(record, "rule");
    if (!rule || !*rule)
        return NULL;
    struct logged_finding *logged = allocated(calloc(1, sizeof *logged));
    struct finding *finding = &logged->finding;
    logged->rule = rule;
    read_rule_and_severity(logged, record);
    read_texts(logged, record);
    finding->device = intern_field(record, "device");
    finding->phase = intern_field(record, "phase");
    finding->distance = field_unsigned(record, "distance");
    finding->culprit = read_site(field(record, "culprit"));
    finding->symptom = read_symptom(field(record, "symptom"));
    finding->access = read_access(field(record, "access"));
    finding->other_access = read_access(field(record, "other_access"));
    finding->location = read_location(record);
    read_other_sites(finding, record);
    return logged;
}

void logged_finding_free(struct logged_finding *logged)
{
    strbuf_free(&logged->finding.message);
    strbuf_free(&logged->finding.details);
    strbuf_free(&logged->finding.next);
    free(logged->finding.candidates);
    free(logged);
}

uint64_t logged_finding_key(const struct logged_finding *logged)
{
    const struct finding *finding = &logged->finding;
    const struct site *site = finding_main_site(finding);
    const struct access *access = &finding->access;
    const void *parts[] = {logged->rule, finding->device, site->call,   site->kernel,
                           site->stack,  access->kind,    access->file, access->argument};
    uint64_t key = access->line;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key = hash_mix(hash_mix(key, i), (uintptr_t)parts[i]);
    /* This rule covers every kind of failure, so the code is what tells them apart. */
    if (logged->known_rule == &rule_table[RULE_API_ERROR])
        key = hash_mix(key, finding->symptom.code);
    /* With no stack, the words are all that tells two places apart. */
    if (!site->stack)
        key = hash_mix_string(key, strbuf_string(&finding->message));
    return key | 1;
}

int logged_finding_compare(const struct logged_finding *one, const struct logged_finding *other)
{
    if (one->finding.severity != other->finding.severity)
        return (int)one->finding.severity - (int)other->finding.severity;
    if (finding_has_symptom(&one->finding) != finding_has_symptom(&other->finding))
        return finding_has_symptom(&one->finding) - finding_has_symptom(&other->finding);
    return (int)other->finding.certainty - (int)one->finding.certainty;
}
