/* A finding read back from its JSON record. */
#ifndef LOGS_ENTRY_H
#define LOGS_ENTRY_H

#include "common/finding_data.h"
#include "logs/json.h"

struct entry {
    struct finding finding;
    /* As the log spells them, since a newer clblame may have more of each. The certainty may be NULL. */
    const char *rule, *certainty;
    const struct rule_info *known_rule; /* or NULL */
    uint64_t id;                        /* within its process; 0 if not known */
    uint64_t count;
    struct entry *next;
};

/* NULL if the record names no rule. */
struct entry *entry_from_json(const struct json *record);
void entry_free(struct entry *entry);

/* The culprit, else the first candidate, else where the error showed. */
const struct site *entry_main_site(const struct entry *entry);

/* Equal for findings of one rule at one call site, whatever their numbers. Never 0. */
uint64_t entry_key(const struct entry *entry);

/* Above 0 if one is graver than the other, or as grave and better attested; 0 if they are level. */
int entry_compare(const struct entry *one, const struct entry *other);

#endif
