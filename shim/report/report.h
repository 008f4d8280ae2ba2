/* Where findings are filed: one report for each rule and call site, with a count of the repeats. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/finding.h"
#include "report/suppress.h"

/* A finding that has been filed. It lasts for ever. */
struct filed;

/* What makes two findings the same one. */
uint64_t report_key(enum rule rule, const struct site *culprit, const char *device, uint64_t variant);

/* Between a filed finding and its key, which is how history/ refers to one. NULL goes with 0. */
struct filed *report_find(uint64_t key);
uint64_t report_key_of(const struct filed *filed);

/* If a finding with this key is on file, counts a repeat and returns it. Takes no lock, so that a hot
 * path can skip building the finding. */
struct filed *report_repeat(uint64_t key);
/* Counts a further error that follows from a filed finding. */
void report_count(struct filed *filed);

/* Takes the finding and logs it, unless it is suppressed or a repeat. A repeat that is the first to bring
 * a symptom, or is graver, is logged as a second record. Call it with no lock held. */
struct filed *report_file(struct finding *finding);
/* The same, for a program that is about to use freed memory, which is left as it is. */
struct filed *report_file_on_thread(struct finding *finding);
/* Files the same finding again, as an error with this symptom. False if that tells nothing new. */
bool report_confirm(struct filed *filed, struct symptom symptom);

bool report_is_error(const struct filed *filed);
/* False for an error, and for a suppressed finding. */
bool report_may_become_error(const struct filed *filed);
/* Logs that a finding is a failure which the program has yet to get past, or that it has. */
void report_set_open(struct filed *filed, bool open);

void report_set_suppressions(const struct suppression *list);
void report_set_phase(const char *label);
const char *report_phase(void);
/* A finding that comes again after this is filed as a new one. */
void report_forget_repeats(void);
/* For a forked child, whose log starts empty. */
void report_reset(void);

/* Distinct findings so far, not counting suppressed ones. */
unsigned report_total(enum severity severity);

struct totals {
    uint64_t calls, launches;
    bool checks_kernels;                        /* checks inside kernels were asked for */
    uint64_t checked_launches, proven_launches; /* the second are among the first */
};

void report_summary(struct totals totals);

#endif
