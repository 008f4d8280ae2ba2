/* Findings in one line each: those that share a cause with a report, and the table at the end. */
#ifndef OUTPUT_OVERVIEW_H
#define OUTPUT_OVERVIEW_H

#include "logs/merged_findings.h"
#include "output/page.h"

void overview_add_followers(struct page *page, const struct group *leader);
/* A row for each cause of at least this severity. */
void overview_add_table(struct page *page, const struct merged_findings *merged, enum severity least);

#endif
