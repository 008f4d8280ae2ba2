/* A finding read back from its JSON record. */
#ifndef LOGS_PARSE_FINDING_H
#define LOGS_PARSE_FINDING_H

#include "common/finding_data.h"
#include "logs/fields.h"

struct logged_finding {
    struct finding finding;
    /* As the log spells them, since a newer clblame may have more of each. The certainty may be NULL. */
    const char *rule, *certainty;
    const struct rule_info *known_rule; /* or NULL */
    const char *folder, *script;        /* those of the process that the record is from */

    /* For finding_store.c, and for the process that had it last. */
    struct logged_finding *same_grade, *raised;
    uint64_t latest_serial;
    uint32_t latest_uses, latest_index;
};

enum severity parse_finding_severity(json_object *record);
/* NULL if the record names no rule. */
struct logged_finding *parse_finding(json_object *record);
void logged_finding_free(struct logged_finding *logged);

/* Equal for findings of one rule at one call site, whatever their numbers. Never 0. */
uint64_t logged_finding_key(const struct logged_finding *logged);

/* Which record of a finding is the better one to show: the more severe, then the one with a symptom, then
 * the more certain. Above 0 for the first, and 0 if they are level. */
int logged_finding_compare(const struct logged_finding *one, const struct logged_finding *other);

#endif
