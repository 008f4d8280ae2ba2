#include "common/coverage.h"

#include "common/phrase.h"

#include <stdlib.h>

static void add_kernel(struct unchecked_group *group, const char *name)
{
    for (unsigned i = 0; i < COVERAGE_KERNELS; i++) {
        if (!group->kernels[i] || group->kernels[i] == name) {
            group->kernels[i] = name;
            return;
        }
    }
}

struct unchecked_group *coverage_add_launches(struct coverage *coverage, const struct unchecked_group *more)
{
    unsigned index = 0;
    while (index < coverage->group_count && index < COVERAGE_REASONS &&
           (coverage->groups[index].check != more->check || coverage->groups[index].reason != more->reason))
        index++;
    struct unchecked_group *group = &coverage->groups[index];
    if (index == coverage->group_count) {
        coverage->group_count++;
        *group = index < COVERAGE_REASONS
                     ? (struct unchecked_group){more->check, more->reason}
                     : (struct unchecked_group){NULL, "further reasons, which the log gives"};
    }
    if (__builtin_add_overflow(group->launches, more->launches, &group->launches))
        group->launches = UINT64_MAX;
    for (unsigned i = 0; i < COVERAGE_KERNELS && more->kernels[i]; i++)
        add_kernel(group, more->kernels[i]);
    return group;
}

void coverage_add_site(struct coverage *coverage, const char *site)
{
    for (unsigned i = 0; i < coverage->site_count; i++)
        if (coverage->sites[i] == site)
            return;
    if (coverage->site_count < COVERAGE_SITES)
        coverage->sites[coverage->site_count++] = site;
}

static void describe_group(struct strbuf *lines, const struct unchecked_group *group)
{
    strbuf_add(lines, phrase_count(group->launches, "launch").string);
    for (unsigned i = 0; i < COVERAGE_KERNELS - 1 && group->kernels[i]; i++)
        strbuf_printf(lines, "%s\"%s\"", i ? ", " : " of ", group->kernels[i]);
    if (group->kernels[COVERAGE_KERNELS - 1])
        strbuf_add(lines, " and others");
    if (group->check)
        strbuf_printf(lines, " ran without --%s: %s", group->check, group->reason);
    else
        strbuf_printf(lines, " ran unchecked: %s", group->reason);
    strbuf_append(lines, "", 1);
}

void coverage_describe(struct strbuf *lines, const struct coverage *coverage)
{
    for (unsigned i = 0; i < coverage->group_count; i++)
        describe_group(lines, &coverage->groups[i]);
    unsigned count = coverage->site_count;
    if (!count)
        return;
    strbuf_printf(lines, "%s%s in checked programs %s not checked%s %s",
                  count == COVERAGE_SITES ? "at least " : "", phrase_count(count, "place").string,
                  count == 1 ? "was" : "were", count == 1 ? ":" : ", such as", coverage->sites[0]);
    strbuf_append(lines, "", 1);
}

const char *coverage_shortfall(const struct coverage *coverage, bool has_checked_launch)
{
    if (coverage->group_count)
        return "not every launch was checked";
    return has_checked_launch ? NULL : "there was no launch to check";
}

int coverage_exit_status(uint64_t exitcode)
{
    return exitcode ? (int)exitcode : EXIT_FAILURE;
}
