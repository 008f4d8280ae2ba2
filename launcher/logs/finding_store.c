#include "logs/finding_store.h"

#include "cli/messages.h"
#include "common/hash_map.h"
#include "logs/budget.h"

#include <stdlib.h>

/* For one rule, place and grade. Processes differ in their numbers, and only one's are shown. */
enum { MESSAGES_OF_OTHERS = 16, MOST_MESSAGES = 256 };

static size_t size_of(const struct logged_finding *logged)
{
    const struct finding *finding = &logged->finding;
    return sizeof *logged + finding->message.room + finding->details.room + finding->next.room +
           finding->candidate_count * sizeof *finding->candidates;
}

static struct logged_finding *find_alike(struct logged_finding *first, const char *message, uint64_t serial)
{
    struct logged_finding *of_other = NULL;
    unsigned count = 0;
    for (struct logged_finding *kept = first; kept; kept = kept->same_grade, count++) {
        if (strcmp(strbuf_string(&kept->finding.message), message) == 0)
            return kept;
        of_other = kept->latest_serial != serial ? kept : of_other;
    }
    bool is_full = count >= MOST_MESSAGES || !budget_has_room();
    if (of_other && (is_full || count >= MESSAGES_OF_OTHERS))
        return of_other;
    return is_full ? first : NULL;
}

struct logged_finding *finding_store_keep(struct logged_finding *parsed, uint64_t serial)
{
    static struct hash_map by_grade;
    const struct finding *finding = &parsed->finding;
    uint64_t key = hash_mix(hash_mix(logged_finding_key(parsed), finding->severity), finding->certainty);
    key = hash_mix(key, finding_has_symptom(finding)) | 1;
    struct logged_finding *first = hash_map_get(&by_grade, key);
    struct logged_finding *kept = find_alike(first, strbuf_string(&finding->message), serial);
    if (kept || !budget_has_room()) {
        logged_finding_free(parsed);
        return kept;
    }
    budget_spend(size_of(parsed));
    parsed->same_grade = first;
    if (!hash_map_put(&by_grade, key, parsed))
        message_exit("out of memory");
    return parsed;
}

const struct logged_finding *finding_store_raised(struct logged_finding *logged)
{
    if (!logged->raised) {
        struct logged_finding *copy = allocated(malloc(sizeof *copy));
        budget_spend(sizeof *copy);
        *copy = *logged;
        copy->finding.severity = SEVERITY_ERROR;
        logged->raised = copy;
    }
    return logged->raised;
}
