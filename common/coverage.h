/* What the checks inside kernels missed: launches, grouped by reason, and places in the kernels that were
 * checked. The library keeps one for its process and the launcher one for a run. Zeroed, it is empty. The
 * strings are not copied, and must be interned. */
#ifndef COMMON_COVERAGE_H
#define COMMON_COVERAGE_H

#include "common/strbuf.h"

/* The launcher sets this variable when it will itself judge whether the run had a launch. */
#define COVERAGE_JUDGED_BY_LAUNCHER "_CLBLAME_JUDGED_BY_LAUNCHER"

enum { COVERAGE_REASONS = 24, COVERAGE_KERNELS = 4, COVERAGE_SITES = 500 };

struct unchecked_group {
    const char
        *check; /* the flag of the one check that was missed, without its dashes; NULL for all checks */
    const char *reason;
    uint64_t launches;
    const char *kernels[COVERAGE_KERNELS]; /* the first few, and then NULL */
};

struct coverage {
    unsigned group_count, site_count;
    struct unchecked_group groups[COVERAGE_REASONS + 1]; /* the last takes all further reasons */
    const char *sites[COVERAGE_SITES];
};

/* Adds the launches and kernels to the group with the same check and reason, and returns that. */
struct unchecked_group *coverage_add_launches(struct coverage *coverage, const struct unchecked_group *more);
void coverage_add_site(struct coverage *coverage, const char *site);

/* Adds a line for each reason and one for the sites, each ended by a NUL. */
void coverage_describe(struct strbuf *lines, const struct coverage *coverage);
/* Why a run does not meet CLBLAME_REQUIRE_CHECKED, or NULL if it does. */
const char *coverage_shortfall(const struct coverage *coverage, bool has_checked_launch);
/* The exit status for such a run, given the value of CLBLAME_EXITCODE. */
int coverage_exit_status(uint64_t exitcode);

#endif
