#include "model/traits.h"

#include <string.h>

static const struct traits nvidia = {.known = true,
                                     .marks = MARKS_IF_WAITS_MISLEAD,
                                     .shows_failure = true,
                                     .waits_are_exact = true,
                                     .keeps_order = true,
                                     .checks_struct_sizes = true,
                                     .waits_show_failure = true};

#define CPU_TRAITS                                                                \
    .known = true, .shows_start = true, .shows_end = true, .shows_failure = true, \
    .waits_show_failure = true, .answers_in_copy = true, .uses_host_pointers = true

static const struct traits pocl_cpu = {CPU_TRAITS, .compiles_at_launch = true, .overflows_stack = true};

static const struct traits intel_cpu = {CPU_TRAITS, .checks_struct_sizes = true};

static const struct traits amd = {.known = true, .marks = MARKS_ALWAYS, .loss_aborts = true};

static const struct traits intel_gpu = {.known = true,
                                        .marks = MARKS_ALWAYS,
                                        .waits_show_failure = true,
                                        .only_waits_find_loss = true,
                                        .waiter_aborts = true};

static const struct traits rusticl = {.known = true,
                                      .marks = MARKS_ALWAYS,
                                      .flushes_each = true,
                                      .marks_outlive_device = true,
                                      .shows_start = true};

static const struct traits unknown = {.only_waits_find_loss = true, .answers_in_copy = true};

static const struct {
    const char *platform; /* part of its name */
    const struct traits *on_cpu, *on_other;
} drivers[] = {
    {"Portable Computing Language", &pocl_cpu, &unknown},
    {"AMD Accelerated Parallel Processing", &unknown, &amd},
    {"Intel(R) OpenCL", &intel_cpu, &intel_gpu},
    {"rusticl", &rusticl, &rusticl},
};

const struct traits *traits_of(const char *platform_name, bool is_cpu, bool is_nvidia)
{
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
        if (strstr(platform_name, drivers[i].platform))
            return is_cpu ? drivers[i].on_cpu : drivers[i].on_other;
    return is_nvidia ? &nvidia : &unknown;
}
