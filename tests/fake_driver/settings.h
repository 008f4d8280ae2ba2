/* The chosen personality and the SIMGPU_ variables. Neither changes once the driver has started. */
#ifndef SIMGPU_SETTINGS_H
#define SIMGPU_SETTINGS_H

#include "personality.h"

struct settings {
    cl_ulong memory, local_memory, constant_memory, group_size, parameter_size;
    cl_ulong read_images, write_images, samplers;
    cl_ulong kill_at_launch, refuse_read, refuse_size, refuse_svm, seed, slack;
    double time_limit, hang_check;
    bool strict_constant, any_kernel_name, hang_when_dead, fresh_handles, stalled;
    bool use_pocl, late_reset, finished_waits_fail, finish_skips_flushed, icd2;
};

extern struct personality personality;
extern struct settings settings;

/* Aborts on an unknown name or a bad value, so that a mistyped test cannot pass by accident. */
void settings_read(const char *personality_name);

#endif
