#include "report/report.h"

#include "base/debugger.h"
#include "common/cause.h"
#include "common/hash_map.h"
#include "common/heap.h"
#include "common/intern.h"
#include "common/options.h"
#include "common/render_text.h"
#include "report/log.h"
#include "report/render_json.h"
#include "report/unchecked.h"
#include "stack/symbols.h"

#include <inttypes.h>

enum {
    MOST_FILED = 1000,       /* then one more for each rule, and no more */
    MOST_PER_LINE = 16,      /* distinct stacks that end in the same call, as recursion makes them */
    MOST_STATE_RECORDS = 32, /* for one finding; even, so that the last says "handled" */
    MOST_SUMMARY_LINES = 50,
};

struct filed {
    struct finding *finding; /* the first; it never changes */
    uint64_t key;
    unsigned id;
    bool suppressed;
    /* The lock guards changes to these four. */
    _Atomic enum severity severity;
    unsigned state_changes; /* odd while it is an open failure */
    bool has_symptom;
    unsigned siblings;
    _Atomic uint64_t count;
    struct filed *next;
};

static struct lock lock;
static struct hash_map by_key;
static struct filed *first, **last = &first;
static unsigned filed_count, forgotten_count;
static atomic_uint totals_by_severity[SEVERITY_COUNT];
static _Atomic uint64_t generation;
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

void report_forget_repeats(void)
{
    lock_take(&lock);
    generation++;
    forgotten_count = filed_count;
    lock_drop(&lock);
}

void report_reset(void)
{
    generation++;
    first = NULL;
    last = &first;
    filed_count = forgotten_count = 0;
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
    uint64_t key =
        hash_mix(hash_mix(hash_mix(0, generation * RULE_COUNT + rule), (uintptr_t)place), (uintptr_t)kernel);
    return hash_mix(hash_mix(key, (uintptr_t)device), variant) | 1;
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

struct filed *report_find(uint64_t key)
{
    return hash_map_get(&by_key, key);
}

uint64_t report_key_of(const struct filed *filed)
{
    return filed ? filed->key : 0;
}

struct filed *report_repeat(uint64_t key)
{
    struct filed *filed = report_find(key);
    report_count(filed);
    return filed;
}

/* Whether an error with the same cause has had its line on stderr. The caller holds no lock. */
static bool has_known_cause(const struct finding *finding)
{
    static struct hash_map causes;
    struct cause cause = cause_of(finding);
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(cause.keys); i++) {
        uint64_t key = hash_mix(cause.keys[i], generation) | 1;
        is_known |= cause.keys[i] && hash_map_get(&causes, key);
        if (cause.keys[i])
            hash_map_put(&causes, key, &causes);
    }
    return is_known;
}

static void write_finding(const struct finding *finding, unsigned id, bool brief, bool new_error)
{
    struct strbuf text = {0}, json = {0}, alert = {0};
    render_text(&text, finding, symbols_resolve, brief);
    render_json(&json, finding, id);
    /* A program that hangs may never get to say anything else. */
    if ((new_error && !has_known_cause(finding)) || (finding->rule == RULE_HANG && !brief)) {
        struct strbuf place = {0};
        render_headline(&alert, finding);
        symbols_add_place(&place, finding_main_site(finding)->stack);
        strbuf_add(&alert, " at ");
        strbuf_add_plain(&alert, strbuf_string(&place));
        strbuf_free(&place);
    }
    log_write(&text, &json, alert.bytes);
    strbuf_free(&alert);
    if (new_error && options.trap)
        debugger_stop();
}

/* Files the finding under its own key, or returns the entry that it is folded into. The caller holds
 * the lock. */
static struct filed *find_or_add(struct finding *finding, bool suppressed)
{
    const struct site *site = finding_main_site(finding);
    uint64_t key = report_key(finding->rule, site, finding->device, finding->variant);
    struct filed *filed = hash_map_get(&by_key, key);
    if (filed)
        return filed;

    bool full = filed_count - forgotten_count >= MOST_FILED;
    const void *line = site->stack && !full ? stack_raw(site->stack)->frames[0].address : NULL;
    uint64_t family_key = full
                              ? key_of(finding->rule, &by_key, NULL, NULL, 2 * finding->severity + suppressed)
                              : key_of(finding->rule, line, site->kernel, finding->device,
                                       ~(2 * finding->variant + suppressed));
    struct filed *family = hash_map_get(&by_key, family_key);
    if (family && (full || family->siblings >= MOST_PER_LINE))
        return family;

    filed = heap_alloc(sizeof *filed);
    if (!filed || !hash_map_put(&by_key, key, filed)) {
        heap_free(filed);
        return NULL;
    }
    if (family)
        family->siblings++;
    else
        hash_map_put(&by_key, family_key, filed);
    filed->finding = finding;
    filed->key = key;
    filed->id = ++filed_count;
    filed->suppressed = suppressed;
    filed->severity = finding->severity;
    filed->has_symptom = finding_has_symptom(finding);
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
    bool first_symptom = finding_has_symptom(finding) && !filed->has_symptom;
    filed->has_symptom |= first_symptom;
    if (graver && !filed->suppressed) {
        totals_by_severity[filed->severity]--;
        totals_by_severity[finding->severity]++;
    }
    if (graver)
        filed->severity = finding->severity;
    lock_drop(&lock);
    bool same = strcmp(strbuf_string(&finding->message), strbuf_string(&filed->finding->message)) == 0;
    if ((graver || first_symptom) && !filed->suppressed)
        write_finding(finding, filed->id, same && !graver, graver && finding->severity == SEVERITY_ERROR);
    return graver || first_symptom;
}

struct filed *report_file(struct finding *finding)
{
    if (!finding)
        return NULL;
    finding->phase = finding->phase ? finding->phase : phase;
    uint64_t key = report_key(finding->rule, finding_main_site(finding), finding->device, finding->variant);
    bool suppressed = suppressions && !hash_map_get(&by_key, key) && suppress_matches(suppressions, finding);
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

bool report_is_error(const struct filed *filed)
{
    return filed->severity == SEVERITY_ERROR;
}

bool report_may_become_error(const struct filed *filed)
{
    return !filed->suppressed && !report_is_error(filed);
}

void report_set_open(struct filed *filed, bool open)
{
    lock_take(&lock);
    bool changes = filed->state_changes % 2 != open && filed->state_changes < MOST_STATE_RECORDS;
    filed->state_changes += changes;
    lock_drop(&lock);
    if (!changes || !report_may_become_error(filed))
        return;
    struct strbuf place = {0}, text = {0}, json = {0};
    symbols_add_place(&place, finding_main_site(filed->finding)->stack);
    strbuf_printf(&text, "%s the %s at ", open ? "open:" : "handled: the program has got past",
                  rule_table[filed->finding->rule].id);
    strbuf_add_plain(&text, strbuf_string(&place));
    strbuf_add(&text, open ? " is an error unless the program gets past it\n\n" : "\n\n");
    render_json_start(&json, "failure");
    strbuf_printf(&json, ",\"id\":%u,\"state\":\"%s\"}\n", filed->id, open ? "open" : "handled");
    strbuf_free(&place);
    log_write(&text, &json, NULL);
}

const char *report_phase(void)
{
    return phase;
}

static void add_counts(struct strbuf *text, struct strbuf *json, uint64_t *suppressed)
{
    unsigned listed = 0;
    strbuf_add(json, ",\"counts\":[");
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
        strbuf_printf(json, "%s{\"id\":%u,\"rule\":\"%s\",\"count\":%" PRIu64 "}", listed ? "," : "",
                      filed->id, rule, (uint64_t)filed->count);
        if (++listed > MOST_SUMMARY_LINES)
            continue;
        struct strbuf place = {0};
        symbols_add_place(&place, finding_main_site(filed->finding)->stack);
        strbuf_printf(text, "  %s[%s] at ", severity_names[severity], rule);
        strbuf_add_plain(text, strbuf_string(&place));
        strbuf_printf(text, ", %s\n", phrase_count(filed->count, "time").string);
        strbuf_free(&place);
    }
    strbuf_add(json, "]");
}

void report_summary(struct totals totals)
{
    struct strbuf lines = {0}, text = {0}, json = {0};
    uint64_t suppressed = 0;
    unsigned errors = report_total(SEVERITY_ERROR), warnings = report_total(SEVERITY_WARNING);
    unsigned notes = report_total(SEVERITY_NOTE);
    render_json_start(&json, "summary");
    add_counts(&lines, &json, &suppressed);
    strbuf_printf(&json,
                  ",\"errors\":%u,\"warnings\":%u,\"notes\":%u,\"suppressed\":%" PRIu64 ",\"calls\":%" PRIu64
                  ",\"launches\":%" PRIu64,
                  errors, warnings, notes, suppressed, totals.calls, totals.launches);
    strbuf_printf(&text, "summary: %s, %s, %s, %" PRIu64 " suppressed; %s, %s",
                  phrase_count(errors, "error").string, phrase_count(warnings, "warning").string,
                  phrase_count(notes, "note").string, suppressed, phrase_count(totals.calls, "call").string,
                  phrase_count(totals.launches, "launch").string);
    if (totals.checks_kernels) {
        strbuf_printf(&json, ",\"checked_launches\":%" PRIu64 ",\"proven_launches\":%" PRIu64,
                      totals.checked_launches, totals.proven_launches);
        strbuf_printf(&text, "; accesses checked in %" PRIu64 " of %s", totals.checked_launches,
                      phrase_count(totals.launches, "launch").string);
    }
    if (totals.checks_kernels)
        unchecked_add_summary(&lines, &json);
    strbuf_add(&json, "}\n");
    strbuf_printf(&text, "\n%s", strbuf_string(&lines));
    strbuf_free(&lines);
    log_write(&text, &json, NULL);
}
