#include "common/rules.h"

#include "common/phrase.h"

const struct rule_info rule_table[RULE_COUNT] = {
#define RULE(constant, ...) {__VA_ARGS__},
#include "common/rules.def"
#undef RULE
};

const char *const severity_names[SEVERITY_COUNT] = {"note", "warning", "error"};
const char *const certainty_names[3] = {"proven", "likely", "candidates"};

enum rule rule_nearest(const char *id)
{
    enum rule best = 0;
    for (enum rule rule = 1; rule < RULE_COUNT; rule++)
        if (edit_distance(id, rule_table[rule].id) < edit_distance(id, rule_table[best].id))
            best = rule;
    return best;
}
