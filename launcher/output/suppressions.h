/* Lines for a file of suppressions that leave out the findings of a run, and as little else as they can. */
#ifndef OUTPUT_SUPPRESSIONS_H
#define OUTPUT_SUPPRESSIONS_H

#include "logs/merged_findings.h"

#include <stdio.h>

void suppressions_print(FILE *out, const struct merged_findings *merged);

#endif
