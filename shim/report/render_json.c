#include "report/render_json.h"

#include "base/process.h"
#include "common/cl_names.h"
#include "stack/symbols.h"

#include <inttypes.h>

enum { SCHEMA = 1 };

void render_json_start(struct strbuf *out, const char *type)
{
    strbuf_printf(out, "{\"schema\":%d,\"type\":\"%s\",\"pid\":%d", SCHEMA, type, (int)process_id());
}

static void add_frames(struct strbuf *out, const struct frames *frames)
{
    json_write_key(out, "stack");
    strbuf_add(out, "[");
    for (const struct frame *frame = frames->at; frame < frames->at + frames->count; frame++) {
        strbuf_add(out, frame == frames->at ? "{" : ",{");
        json_write_string(out, "function", frame->function);
        json_write_string(out, "file", frame->file);
        json_write_number(out, "line", frame->line > 0 ? frame->line : 0);
        json_write_string(out, "module", frame->module);
        json_write_number(out, "offset", frame->offset);
        strbuf_add(out, "}");
    }
    strbuf_add(out, "]");
}

/* Leaves the object open. */
static void open_site(struct strbuf *out, const struct site *site)
{
    strbuf_add(out, "{");
    json_write_string(out, "role", site->role);
    json_write_string(out, "call", site->call);
    json_write_string(out, "kernel", site->kernel);
    json_write_number(out, "launch", site->launch);
    json_write_number(out, "queue", site->queue);
    struct frames frames;
    symbols_resolve(site->stack, &frames);
    if (site->stack)
        add_frames(out, &frames);
}

static void add_sites(struct strbuf *out, const char *key, const struct site *sites, unsigned count)
{
    if (!count)
        return;
    json_write_key(out, key);
    for (unsigned i = 0; i < count; i++) {
        strbuf_add(out, i ? "," : "[");
        open_site(out, &sites[i]);
        strbuf_add(out, "}");
    }
    strbuf_add(out, "]");
}

static void add_symptom(struct strbuf *out, const struct symptom *symptom)
{
    if (!symptom->code && !symptom->signal)
        return;
    json_write_key(out, "symptom");
    open_site(out, &symptom->site);
    if (symptom->code) {
        const struct error_info *error = names_find_error(symptom->code);
        json_write_key(out, "code");
        strbuf_printf(out, "%d", symptom->code);
        json_write_string(out, "error", error ? error->name : NULL);
    }
    json_write_string(out, "signal", symptom->signal ? names_signal(symptom->signal).string : NULL);
    strbuf_add(out, "}");
}

static void add_location(struct strbuf *out, struct location location)
{
    if (!location.file)
        return;
    json_write_key(out, "location");
    strbuf_add(out, "{");
    json_write_string(out, "file", location.file);
    json_write_number(out, "line", location.line);
    strbuf_add(out, "}");
}

static void add_access(struct strbuf *out, const char *key, const struct access *access)
{
    if (!access->kind)
        return;
    strbuf_printf(out, ",\"%s\":{", key);
    json_write_string(out, "kind", access->kind);
    json_write_string(out, "file", access->file);
    json_write_number(out, "line", access->line);
    add_location(out, access->location);
    if (access->stack)
        add_frames(out, access->stack);
    strbuf_add(out, access->stack_has_gap ? ",\"stack_has_gap\":true" : "");
    json_write_string(out, "macro", access->macro);
    json_write_string(out, "source", access->source);
    json_write_string(out, "argument", access->argument);
    json_write_number(out, "count", access->count);
    strbuf_printf(out, ",\"offset\":%" PRId64 ",\"bytes\":%" PRIu64 ",\"extent\":%" PRIu64, access->offset,
                  access->bytes, access->extent);
    if (access->has_pixel)
        strbuf_printf(out, ",\"pixel\":[%" PRId32 ",%" PRId32 ",%" PRId32 "]", access->pixel[0],
                      access->pixel[1], access->pixel[2]);
    strbuf_printf(out, ",\"work_item\":[%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]}", access->work_item[0],
                  access->work_item[1], access->work_item[2]);
}

void render_json(struct strbuf *out, const struct finding *finding, unsigned id)
{
    render_json_start(out, "finding");
    json_write_number(out, "id", id);
    json_write_string(out, "rule", rule_table[finding->rule].id);
    json_write_string(out, "severity", severity_names[finding->severity]);
    json_write_string(out, "certainty", certainty_names[finding->certainty]);
    json_write_string(out, "message", strbuf_string(&finding->message));
    json_write_string(out, "device", finding->device);
    json_write_string(out, "phase", finding->phase);
    if (finding->culprit.call) {
        json_write_key(out, "culprit");
        open_site(out, &finding->culprit);
        strbuf_add(out, "}");
    }
    json_write_number(out, "distance", finding->distance);
    add_symptom(out, &finding->symptom);
    add_sites(out, "candidates", finding->candidates, finding->candidate_count);
    json_write_number(out, "candidate_count", finding->candidate_total);
    add_sites(out, "related", finding->related, finding->related_count);
    add_access(out, "access", &finding->access);
    add_access(out, "other_access", &finding->other_access);
    add_location(out, finding->location);
    json_write_lines(out, "details", &finding->details);
    json_write_string(out, "next",
                      finding->next.length ? finding->next.bytes : rule_table[finding->rule].advice);
    strbuf_add(out, "}\n");
}
