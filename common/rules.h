/* The rules of rules.def, and the grades of a finding. */
#ifndef COMMON_RULES_H
#define COMMON_RULES_H

enum rule {
#define RULE(constant, ...) RULE_##constant,
#include "common/rules.def"
#undef RULE
    RULE_COUNT
};

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR, SEVERITY_COUNT };
enum certainty { CERTAINTY_PROVEN, CERTAINTY_LIKELY, CERTAINTY_CANDIDATES };

struct rule_info {
    const char *id, *meaning, *advice;
};

extern const struct rule_info rule_table[RULE_COUNT];
extern const char *const severity_names[SEVERITY_COUNT];
extern const char *const certainty_names[3];

/* The rule whose id is closest to this one; compare the ids to see if it is exact. */
enum rule rule_nearest(const char *id);

#endif
