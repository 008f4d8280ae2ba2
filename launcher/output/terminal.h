/* The merged findings as text for a person, in colour or not. */
#ifndef OUTPUT_TERMINAL_H
#define OUTPUT_TERMINAL_H

#include "logs/merged_findings.h"

#include <stdio.h>

enum terminal_detail {
    TERMINAL_FULL,
    TERMINAL_SHORT_NOTES,  /* a note gets one line */
    TERMINAL_TROUBLE_ONLY, /* errors, warnings and what was not checked; often nothing at all */
    TERMINAL_TOTALS_ONLY,
};

/* color is the value of --color, or NULL. */
void terminal_print(FILE *out, const struct merged_findings *merged, enum terminal_detail detail,
                    const char *color);

#endif
