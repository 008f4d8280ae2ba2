/* The findings that CLBLAME_SUPPRESS leaves out. A line is a rule or *, and any patterns that must also
 * match: kernel=GLOB function=GLOB module=GLOB file=GLOB line=GLOB */
#ifndef REPORT_SUPPRESS_H
#define REPORT_SUPPRESS_H

#include "common/text_file.h"
#include "report/finding.h"

struct suppression {
    bool rules[RULE_COUNT];
    const char *kernel, *function, *module, *file, *line; /* NULL matches anything */
    struct suppression *next;
};

/* The patterns point into `lines`. Each bad line adds a line to complaints, ended by a NUL, that starts
 * with `source`; the good lines still count. */
struct suppression *suppress_parse(struct text_file *lines, const char *source, struct strbuf *complaints);
void suppress_free(struct suppression *list);

bool suppress_matches(const struct suppression *list, const struct finding *finding);

#endif
