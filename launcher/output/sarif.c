#include "output/sarif.h"

#include "cli/messages.h"
#include "common/cl_names.h"
#include "common/json_writer.h"
#include "common/path.h"
#include "common/start_folder.h"
#include "logs/intern.h"
#include "logs/reader.h"
#include "output/location.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#define SCHEMA_URI \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* A call that has a part in a finding. */
struct part {
    const struct site *site;
    struct strbuf label;
};

struct parts {
    unsigned count;
    struct part at[2 + MOST_CANDIDATES_SHOWN + MOST_RELATED];
};

/* Adds key:{"text":...}, after a comma. In SARIF a single brace starts a placeholder, and "](" a link. */
static void add_message(struct strbuf *out, const char *key, const char *words)
{
    struct strbuf escaped = {0};
    for (const char *at = words; *at; at++) {
        strbuf_append(&escaped, at, 1);
        if (*at == '{' || *at == '}')
            strbuf_append(&escaped, at, 1);
        else if (at[0] == ']' && at[1] == '(')
            strbuf_add(&escaped, " ");
    }
    strbuf_printf(out, ",\"%s\":{", key);
    json_write_string(out, "text", strbuf_string(&escaped));
    strbuf_add(out, "}");
    strbuf_free(&escaped);
}

static void add_tool(struct strbuf *out)
{
    strbuf_add(out,
               "\"tool\":{\"driver\":{\"name\":\"clblame\",\"version\":\"" CLBLAME_VERSION "\",\"rules\":[");
    for (int i = 0; i < RULE_COUNT; i++) {
        const struct rule_info *rule = &rule_table[i];
        struct strbuf sentence = {0};
        const char *stop = strstr(rule->meaning, ". ");
        strbuf_append(&sentence, rule->meaning,
                      stop ? (size_t)(stop + 1 - rule->meaning) : strlen(rule->meaning));
        strbuf_add(out, i ? ",\n{" : "\n{");
        json_write_string(out, "id", rule->id);
        add_message(out, "shortDescription", strbuf_string(&sentence));
        add_message(out, "fullDescription", rule->meaning);
        add_message(out, "help", rule->advice);
        strbuf_add(out, "}");
        strbuf_free(&sentence);
    }
    strbuf_add(out, "]}}");
}

static struct strbuf *add_part(struct parts *parts, const struct site *site)
{
    parts->at[parts->count].site = site;
    return &parts->at[parts->count++].label;
}

static void list_parts(struct parts *parts, const struct finding *finding)
{
    if (finding->culprit.call)
        strbuf_printf(add_part(parts, &finding->culprit), "caused by %s", finding->culprit.call);
    for (unsigned i = 0; i < finding->candidate_count && i < MOST_CANDIDATES_SHOWN; i++) {
        const struct site *site = &finding->candidates[i];
        strbuf_printf(add_part(parts, site), "candidate %u: %s%s%s", i + 1, site->call,
                      site->kernel ? " of kernel " : "", site->kernel ? site->kernel : "");
    }
    for (const struct site *site = finding->related; site < finding->related + finding->related_count; site++)
        strbuf_printf(add_part(parts, site), "%s%s%s", site->role, site->call ? " by " : "",
                      site->call ? site->call : "");
    const struct symptom *symptom = &finding->symptom;
    const char *call = symptom->site.call;
    if (finding_has_symptom(finding))
        strbuf_printf(add_part(parts, &symptom->site), "seen as %s%s%s",
                      symptom->signal ? names_signal(symptom->signal).string
                                      : names_error(symptom->code).string,
                      call ? " in " : "", call ? call : "");
}

/* Many viewers show only the message, so it holds all but the stacks. */
static void add_result_message(struct strbuf *out, const struct logged_finding *logged,
                               const struct parts *parts)
{
    struct strbuf words = {0};
    strbuf_add(&words, strbuf_string(&logged->finding.message));
    if (logged->certainty && logged->finding.rule != RULE_UNEXPLAINED)
        strbuf_printf(&words, " (%s)", logged->certainty);
    for (const struct part *part = parts->at; part < parts->at + parts->count; part++) {
        const struct frame *frame = stack_own_frame(part->site->stack);
        strbuf_printf(&words, "\n%s", strbuf_string(&part->label));
        if (frame && frame->file)
            strbuf_printf(&words, " at %s:%d", path_last_part(frame->file), frame->line);
    }
    STRBUF_EACH (line, &logged->finding.details)
        strbuf_printf(&words, "\n%s", line);
    strbuf_printf(&words, "\nnext: %s", strbuf_string(&logged->finding.next));
    add_message(out, "message", strbuf_string(&words));
    strbuf_free(&words);
}

/* GitHub refuses a file that has a result with no place in the repository. Returns the site that is shown, if
 * one is. */
static const struct site *add_main_location(struct strbuf *out, const struct folders *folders,
                                            const struct logged_finding *logged, const struct parts *parts)
{
    const struct finding *finding = &logged->finding;
    if (location_add_access(out, folders, &finding->access) ||
        location_add_access(out, folders, &(struct access){.location = finding->location}))
        return NULL;
    for (const struct part *part = parts->at; part < parts->at + parts->count; part++) {
        const struct frame *frame = location_in_tree(folders, part->site->stack);
        if (frame) {
            struct frame lined = *frame;
            lined.line = frame->line ? frame->line : 1;
            location_add_frame(out, folders, &lined);
            return part->site;
        }
    }
    location_add_stand_in(out, folders, logged->script);
    add_message(out, "message", "this finding has no line of its own under the source root");
    return NULL;
}

/* With no file of its own, it shows on the launch. */
static bool add_other_access(struct strbuf *out, const struct folders *folders,
                             const struct logged_finding *logged, const struct parts *parts)
{
    const struct access *other = &logged->finding.other_access;
    if (!other->kind)
        return false;
    struct location place = access_place(other);
    struct strbuf label = {0};
    strbuf_printf(&label, "the other access, at %s:%u: %s", place.file ? path_last_part(place.file) : "",
                  place.line, other->source ? other->source : other->kind);
    strbuf_printf(out, "{\"id\":%u", parts->count);
    add_message(out, "message", strbuf_string(&label));
    const struct frame *launch = location_choose(folders, logged->finding.culprit.stack);
    if (!location_add_access(out, folders, other)) {
        if (launch && location_has_file(launch))
            location_add_frame(out, folders, launch);
        else
            location_add_stand_in(out, folders, logged->script);
    }
    strbuf_add(out, "}");
    strbuf_free(&label);
    return true;
}

static void add_locations(struct strbuf *out, const struct folders *folders,
                          const struct logged_finding *logged, const struct parts *parts)
{
    strbuf_add(out, ",\"locations\":[{");
    const struct site *shown = add_main_location(out, folders, logged, parts);
    strbuf_add(out, "}],\"relatedLocations\":[");
    for (unsigned i = 0, listed = add_other_access(out, folders, logged, parts); i < parts->count; i++) {
        const struct frame *frame = location_choose(folders, parts->at[i].site->stack);
        if (!frame || parts->at[i].site == shown || !location_has_file(frame))
            continue;
        strbuf_printf(out, "%s{\"id\":%u", listed++ ? "," : "", i);
        add_message(out, "message", strbuf_string(&parts->at[i].label));
        location_add_frame(out, folders, frame);
        strbuf_add(out, "}");
    }
    strbuf_add(out, "]");
}

static void add_stacks(struct strbuf *out, const struct folders *folders, const struct parts *parts)
{
    strbuf_add(out, ",\"stacks\":[");
    for (unsigned i = 0, listed = 0; i < parts->count; i++) {
        const struct frames *frames = stack_frames(parts->at[i].site->stack);
        if (!frames->count)
            continue;
        /* The id ties a stack to its related location, and keeps equal stacks distinct, as the schema asks.
         */
        strbuf_printf(out, "%s{\"properties\":{\"id\":%u}", listed++ ? "," : "", i);
        add_message(out, "message", strbuf_string(&parts->at[i].label));
        strbuf_add(out, ",\"frames\":[");
        for (const struct frame *frame = frames->at; frame < frames->at + frames->count; frame++) {
            strbuf_add(out, frame == frames->at ? "{\"location\":{" : ",{\"location\":{");
            location_add_frame(out, folders, frame);
            strbuf_add(out, "}");
            json_write_string(out, "module", frame->module ? path_last_part(frame->module) : NULL);
            strbuf_add(out, "}");
        }
        strbuf_add(out, "]}");
    }
    strbuf_add(out, "]");
}

static uint64_t mix_name(uint64_t hash, const char *name)
{
    return hash_mix_string(hash, name ? name : "");
}

/* Leaves out lines and folders, so that a service knows the finding again after an edit or a move. */
static uint64_t fingerprint(const struct logged_finding *logged)
{
    const struct site *site = finding_main_site(&logged->finding);
    const struct access *access = &logged->finding.access;
    const char *names[] = {logged->rule, site->call,       site->kernel,
                           access->kind, access->argument, access->source};
    const struct frames *frames = stack_frames(site->stack);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        hash = mix_name(hash, names[i]);
    for (const struct frame *frame = frames->at; frame < frames->at + frames->count; frame++)
        hash = mix_name(mix_name(hash, frame->function), frame->file ? path_last_part(frame->file) : NULL);
    return hash;
}

static void add_result(struct strbuf *out, const char *root, const struct group *group)
{
    const struct logged_finding *logged = group->logged;
    const struct folders folders = {root, logged->folder};
    struct parts parts = {0};
    list_parts(&parts, &logged->finding);
    strbuf_add(out, "\n{");
    json_write_string(out, "ruleId", logged->rule);
    if (logged->known_rule)
        strbuf_printf(out, ",\"ruleIndex\":%td", logged->known_rule - rule_table);
    /* SARIF's levels have the names of our severities. */
    json_write_string(out, "level", severity_names[logged->finding.severity]);
    add_result_message(out, logged, &parts);
    add_locations(out, &folders, logged, &parts);
    add_stacks(out, &folders, &parts);
    strbuf_printf(out, ",\"partialFingerprints\":{\"clblameSite/v1\":\"%016" PRIx64 "\"}",
                  fingerprint(logged));
    /* Readers hold this in 32 bits. */
    json_write_number(out, "occurrenceCount", group->count < INT32_MAX ? group->count : INT32_MAX);
    strbuf_add(out, ",\"properties\":{");
    json_write_number(out, "processes", group->process_count);
    json_write_string(out, "certainty", logged->certainty);
    json_write_string(out, "kernel", finding_main_site(&logged->finding)->kernel);
    json_write_string(out, "device", logged->finding.device);
    strbuf_add(out, "}}");
    for (unsigned i = 0; i < parts.count; i++)
        strbuf_free(&parts.at[i].label);
}

static bool write_out(FILE *file, struct strbuf *text)
{
    bool written = fputs(allocated(text->cut ? NULL : text->bytes), file) != EOF;
    strbuf_free(text);
    return written;
}

/* Each result is written as it is made. */
static bool write_log(FILE *file, const struct merged_findings *merged, const char *root)
{
    struct strbuf base = {0}, text = {0}, *out = &text;
    strbuf_printf(&base, "%s%s", root, root[1] ? "/" : "");
    strbuf_add(out, "{\"$schema\":\"" SCHEMA_URI "\",\"version\":\"2.1.0\",\"runs\":[{\n");
    add_tool(out);
    strbuf_add(out, ",\n\"originalUriBaseIds\":{\"" LOCATION_ROOT_ID "\":{");
    location_add_uri(out, strbuf_string(&base));
    strbuf_free(&base);
    strbuf_printf(out, "}},\n\"invocations\":[{\"executionSuccessful\":%s,\"toolExecutionNotifications\":[",
                  merged->had_signal || merged->dropped ? "false" : "true");
    for (const struct notice *notice = merged->notices; notice; notice = notice->next) {
        strbuf_add(out, "\n{\"level\":\"note\"");
        add_message(out, "message", notice->message);
        strbuf_add(out, notice->next ? "}," : "}");
    }
    strbuf_add(out, "]}],\n\"results\":[");
    for (const struct group *group = merged->groups; group; group = group->next) {
        add_result(out, root, group);
        strbuf_add(out, group->next ? "," : "");
        if (!write_out(file, out))
            return false;
    }
    strbuf_add(out, "]}]}\n");
    return write_out(file, out);
}

bool sarif_write(const char *file, const struct merged_findings *merged, const char *source_root)
{
    struct strbuf given = {0}, root = {0};
    start_folder_add_path(&given, source_root ? source_root : "");
    path_add_tidy(&root, strbuf_string(&given));
    FILE *out = strcmp(file, "-") == 0 ? stdout : fopen(file, "we");
    bool written = out && write_log(out, merged, root.length ? root.bytes : "/");
    if (out && (out == stdout ? fflush(out) : fclose(out)) != 0)
        written = false;
    if (!written)
        message_print("cannot write %s: %s", file, strerror(errno));
    strbuf_free(&given);
    strbuf_free(&root);
    return written;
}

void sarif_check_target(const char *file)
{
    struct stat status;
    char start[64];
    if (stat(file, &status) == 0 && S_ISREG(status.st_mode) && reader_peek(file, start, sizeof start))
        message_exit("--sarif=%s would overwrite a JSON log; name a new file", file);
}
