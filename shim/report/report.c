#include "report/report.h"

#include "base/heap.h"
#include "base/intern.h"
#include "base/options.h"
#include "base/symbols.h"
#include "base/table.h"
#include "report/log.h"
#include "report/render.h"

#include <inttypes.h>
#include <signal.h>

enum {
    MOST_FILED = 1000,  /* then one more for each rule, and no more */
    MOST_PER_LINE = 16, /* distinct stacks that end in the same call, as recursion makes them */
    MOST_SUMMARY_LINES = 50,
};

struct filed {
    struct finding *finding; /* the first; it never changes */
    unsigned id;
    bool suppressed;
    /* The lock guards these three. */
    enum severity severity;
    bool has_symptom;
    unsigned siblings;
    _Atomic uint64_t count;
    struct filed *next;
};

static struct lock lock;
static struct table by_key;
static struct filed *first, **last = &first;
static unsigned filed_count;
static atomic_uint totals_by_severity[SEVERITY_COUNT];
static uint64_t generation;
static const struct suppression *suppressions;
static const char *_Atomic phase;

void report_set_suppressions(const struct suppression *list)
{
    suppressions = list;
}

void report_set_phase(const char *label)
{
    phase = intern(label);
}

void report_reset(void)
{
    generation++;
    first = NULL;
    last = &first;
    filed_count = 0;
    for (int i = 0; i < SEVERITY_COUNT; i++)
        totals_by_severity[i] = 0;
}

unsigned report_total(enum severity severity)
{
    return totals_by_severity[severity];
}

static uint64_t key_of(enum rule rule, const void *place, const char *kernel, const char *device,
                       uint64_t variant)
{
    uint64_t key = table_mix(table_mix(table_mix(0, generation * RULE_COUNT + rule), (uintptr_t)place),
                             (uintptr_t)kernel);
    return table_mix(table_mix(key, (uintptr_t)device), variant) | 1;
}

uint64_t report_key(enum rule rule, const struct site *culprit, const char *device, uint64_t variant)
{
    return key_of(rule, culprit->stack, culprit->kernel, device, variant);
}

void report_count(struct filed *filed)
{
    if (filed)
        filed->count++;
}

struct filed *report_repeat(uint64_t key)
{
    struct filed *filed = table_get(&by_key, key);
    report_count(filed);
    return filed;
}

static const struct site *main_site(const struct finding *finding)
{
    return finding->culprit.call      ? &finding->culprit
           : finding->candidate_count ? finding->candidates
                                      : &finding->symptom.site;
}

static bool has_symptom(const struct finding *finding)
{
    return finding->symptom.code || finding->symptom.signal;
}

/* The LLVM inside a driver has a handler that steps aside and returns, expecting the trap to come again. */
static void trap(void)
{
    struct sigaction before, after;
    sigaction(SIGTRAP, NULL, &before);
    raise(SIGTRAP);
    sigaction(SIGTRAP, NULL, &after);
    if (after.sa_handler != before.sa_handler)
        raise(SIGTRAP);
}

static void write_finding(const struct finding *finding, unsigned id, bool brief, bool new_error)
{
    struct text text = {0}, json = {0}, alert = {0};
    render_text(&text, finding, brief);
    if (options.json)
        render_json(&json, finding, id);
    /* A program that hangs may never get to say anything else. */
    if (new_error || (finding->rule == RULE_HANG && !brief)) {
        struct text place = {0};
        render_headline(&alert, finding);
        symbols_add_place(&place, main_site(finding)->stack);
        text_add(&alert, " at ");
        text_add_plain(&alert, text_string(&place));
        text_free(&place);
    }
    log_write(&text, &json, alert.bytes);
    text_free(&alert);
    if (new_error && options.trap)
        trap();
}

/* Files the finding under its own key, or returns the entry that it is folded into. Holds the lock. */
static struct filed *find_or_add(struct finding *finding, bool suppressed)
{
    const struct site *site = main_site(finding);
    uint64_t key = report_key(finding->rule, site, finding->device, finding->variant);
    struct filed *filed = table_get(&by_key, key);
    if (filed)
        return filed;

    bool full = filed_count >= MOST_FILED;
    const void *line = site->stack && !full ? site->stack->frames[0].address : NULL;
    uint64_t family_key = full
                              ? key_of(finding->rule, &by_key, NULL, NULL, 2 * finding->severity + suppressed)
                              : key_of(finding->rule, line, site->kernel, finding->device,
                                       ~(2 * finding->variant + suppressed));
    struct filed *family = table_get(&by_key, family_key);
    if (family && (full || family->siblings >= MOST_PER_LINE))
        return family;

    filed = heap_alloc(sizeof *filed);
    if (!filed || !table_put(&by_key, key, filed)) {
        heap_free(filed);
        return NULL;
    }
    if (family)
        family->siblings++;
    else
        table_put(&by_key, family_key, filed);
    filed->finding = finding;
    filed->id = ++filed_count;
    filed->suppressed = suppressed;
    filed->severity = finding->severity;
    filed->has_symptom = has_symptom(finding);
    totals_by_severity[finding->severity] += !suppressed;
    *last = filed;
    last = &filed->next;
    return filed;
}

/* Logs a later finding if it tells more than the filed one did. */
static bool follow_up(struct filed *filed, const struct finding *finding)
{
    lock_take(&lock);
    bool graver = finding->severity > filed->severity;
    bool first_symptom = has_symptom(finding) && !filed->has_symptom;
    filed->has_symptom |= first_symptom;
    if (graver && !filed->suppressed) {
        totals_by_severity[filed->severity]--;
        totals_by_severity[finding->severity]++;
    }
    if (graver)
        filed->severity = finding->severity;
    lock_drop(&lock);
    bool same = strcmp(text_string(&finding->message), text_string(&filed->finding->message)) == 0;
    if ((graver || first_symptom) && !filed->suppressed)
        write_finding(finding, filed->id, same && !graver, graver && finding->severity == SEVERITY_ERROR);
    return graver || first_symptom;
}

struct filed *report_file(struct finding *finding)
{
    if (!finding)
        return NULL;
    finding->phase = phase;
    uint64_t key = report_key(finding->rule, main_site(finding), finding->device, finding->variant);
    bool suppressed = suppressions && !table_get(&by_key, key) && suppress_matches(suppressions, finding);
    lock_take(&lock);
    struct filed *filed = find_or_add(finding, suppressed);
    lock_drop(&lock);

    if (filed && filed->finding == finding) {
        filed->count++;
        if (!suppressed)
            write_finding(finding, filed->id, false, finding->severity == SEVERITY_ERROR);
        return filed;
    }
    if (filed) {
        filed->count += !finding->counted;
        follow_up(filed, finding);
    }
    finding_free(finding);
    return filed;
}

bool report_confirm(struct filed *filed, struct symptom symptom)
{
    struct finding again = *filed->finding;
    again.severity = SEVERITY_ERROR;
    again.symptom = symptom;
    return follow_up(filed, &again);
}

static void add_counts(struct text *text, struct text *json, uint64_t *suppressed)
{
    unsigned listed = 0;
    text_add(json, ",\"counts\":[");
    /* Entries are only ever appended, so the walk needs the lock for each step alone. */
    for (struct filed *const *link = &first;;) {
        lock_take(&lock);
        struct filed *filed = *link;
        enum severity severity = filed ? filed->severity : SEVERITY_NOTE;
        lock_drop(&lock);
        if (!filed)
            break;
        link = &filed->next;
        if (filed->suppressed) {
            ++*suppressed;
            continue;
        }
        const char *rule = rule_table[filed->finding->rule].id;
        text_printf(json, "%s{\"id\":%u,\"rule\":\"%s\",\"count\":%" PRIu64 "}", listed ? "," : "", filed->id,
                    rule, (uint64_t)filed->count);
        if (++listed > MOST_SUMMARY_LINES)
            continue;
        struct text place = {0};
        symbols_add_place(&place, main_site(filed->finding)->stack);
        text_printf(text, "  %s[%s] at ", severity_names[severity], rule);
        text_add_plain(text, text_string(&place));
        text_printf(text, ", %s\n", text_count(filed->count, "time").string);
        text_free(&place);
    }
    text_add(json, "]");
}

void report_summary(struct totals totals)
{
    struct text lines = {0}, text = {0}, json = {0};
    uint64_t suppressed = 0;
    unsigned errors = report_total(SEVERITY_ERROR), warnings = report_total(SEVERITY_WARNING);
    unsigned notes = report_total(SEVERITY_NOTE);
    render_json_start(&json, "summary");
    add_counts(&lines, &json, &suppressed);
    text_printf(&json,
                ",\"errors\":%u,\"warnings\":%u,\"notes\":%u,\"suppressed\":%" PRIu64 ",\"calls\":%" PRIu64
                ",\"launches\":%" PRIu64,
                errors, warnings, notes, suppressed, totals.calls, totals.launches);
    text_printf(&text, "summary: %s, %s, %s, %" PRIu64 " suppressed; %s, %s",
                text_count(errors, "error").string, text_count(warnings, "warning").string,
                text_count(notes, "note").string, suppressed, text_count(totals.calls, "call").string,
                text_count(totals.launches, "launch").string);
    if (options.bounds) {
        text_printf(&json, ",\"checked_launches\":%" PRIu64, totals.checked_launches);
        text_printf(&text, "; accesses checked in %" PRIu64 " of %s", totals.checked_launches,
                    text_count(totals.launches, "launch").string);
    }
    text_add(&json, "}\n");
    text_printf(&text, "\n%s", text_string(&lines));
    text_free(&lines);
    log_write(&text, &json, NULL);
}
