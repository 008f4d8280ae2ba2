/* The report for an error or a crash that nothing explains, with what may help to look further. */
#ifndef BLAME_UNEXPLAINED_H
#define BLAME_UNEXPLAINED_H

#include "report/report.h"

/* `usage` is that of the failing call's context, or NULL. */
struct finding *unexplained_finding(const struct memory_usage *usage, struct symptom symptom);

#endif
