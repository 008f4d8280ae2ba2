#include "report/render.h"

#include "base/process.h"
#include "base/symbols.h"
#include "driver/names.h"

#include <inttypes.h>

enum { SCHEMA = 1 };

static void add_key(struct text *out, const char *key)
{
    bool first = out->length && out->bytes[out->length - 1] == '{';
    text_printf(out, "%s\"%s\":", first ? "" : ",", key);
}

void render_json_start(struct text *out, const char *type)
{
    text_printf(out, "{\"schema\":%d,\"type\":\"%s\",\"pid\":%d", SCHEMA, type, (int)process_id());
}

void render_json_string(struct text *out, const char *key, const char *value)
{
    if (!value)
        return;
    add_key(out, key);
    text_add_json(out, value);
}

void render_json_number(struct text *out, const char *key, uint64_t value)
{
    if (!value)
        return;
    add_key(out, key);
    text_printf(out, "%" PRIu64, value);
}

void render_json_lines(struct text *out, const char *key, const struct text *lines)
{
    if (!lines->length)
        return;
    add_key(out, key);
    TEXT_EACH_LINE (line, lines) {
        text_add(out, line == lines->bytes ? "[" : ",");
        text_add_json(out, line);
    }
    text_add(out, "]");
}

static void add_stack(struct text *out, const struct stack *stack)
{
    struct frames frames;
    symbols_resolve(stack, &frames);
    add_key(out, "stack");
    text_add(out, "[");
    for (const struct frame *frame = frames.at; frame < frames.at + frames.count; frame++) {
        text_add(out, frame == frames.at ? "{" : ",{");
        render_json_string(out, "function", frame->function);
        render_json_string(out, "file", frame->file);
        render_json_number(out, "line", frame->line > 0 ? frame->line : 0);
        render_json_string(out, "module", frame->module);
        render_json_number(out, "offset", frame->offset);
        text_add(out, "}");
    }
    text_add(out, "]");
}

/* Leaves the object open. */
static void open_site(struct text *out, const struct site *site)
{
    text_add(out, "{");
    render_json_string(out, "role", site->role);
    render_json_string(out, "call", site->call);
    render_json_string(out, "kernel", site->kernel);
    render_json_number(out, "launch", site->launch);
    render_json_number(out, "queue", site->queue);
    if (site->stack)
        add_stack(out, site->stack);
}

static void add_sites(struct text *out, const char *key, const struct site *sites, unsigned count)
{
    if (!count)
        return;
    add_key(out, key);
    for (unsigned i = 0; i < count; i++) {
        text_add(out, i ? "," : "[");
        open_site(out, &sites[i]);
        text_add(out, "}");
    }
    text_add(out, "]");
}

static void add_symptom(struct text *out, const struct symptom *symptom)
{
    if (!symptom->code && !symptom->signal)
        return;
    add_key(out, "symptom");
    open_site(out, &symptom->site);
    if (symptom->code) {
        const struct error_info *error = names_find_error(symptom->code);
        add_key(out, "code");
        text_printf(out, "%d", symptom->code);
        render_json_string(out, "error", error ? error->name : NULL);
    }
    render_json_string(out, "signal", symptom->signal ? names_signal(symptom->signal).string : NULL);
    text_add(out, "}");
}

static void add_access(struct text *out, const struct access *access)
{
    if (!access->kind)
        return;
    text_add(out, ",\"access\":{");
    render_json_string(out, "kind", access->kind);
    render_json_string(out, "file", access->file);
    render_json_number(out, "line", access->line);
    render_json_string(out, "source", access->source);
    render_json_string(out, "argument", access->argument);
    render_json_number(out, "count", access->count);
    text_printf(out, ",\"offset\":%" PRId64 ",\"bytes\":%" PRIu64 ",\"extent\":%" PRIu64, access->offset,
                access->bytes, access->extent);
    text_printf(out, ",\"work_item\":[%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]}", access->work_item[0],
                access->work_item[1], access->work_item[2]);
}

void render_json(struct text *out, const struct finding *finding, unsigned id)
{
    render_json_start(out, "finding");
    render_json_number(out, "id", id);
    render_json_string(out, "rule", rule_table[finding->rule].id);
    render_json_string(out, "severity", severity_names[finding->severity]);
    render_json_string(out, "certainty", certainty_names[finding->certainty]);
    render_json_string(out, "message", text_string(&finding->message));
    render_json_string(out, "device", finding->device);
    render_json_string(out, "phase", finding->phase);
    if (finding->culprit.call) {
        add_key(out, "culprit");
        open_site(out, &finding->culprit);
        text_add(out, "}");
    }
    render_json_number(out, "distance", finding->distance);
    add_symptom(out, &finding->symptom);
    add_sites(out, "candidates", finding->candidates, finding->candidate_count);
    add_sites(out, "related", finding->related, finding->related_count);
    add_access(out, &finding->access);
    render_json_lines(out, "details", &finding->details);
    render_json_string(out, "next",
                       finding->next.length ? finding->next.bytes : rule_table[finding->rule].advice);
    text_add(out, "}\n");
}
