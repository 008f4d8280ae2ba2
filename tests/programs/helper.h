/* What the test programs share: ready kernels and queues in probe.context. */
#ifndef HELPER_H
#define HELPER_H

#include "probe.h"

/* An offset for the scatter kernel that faults on every device. */
#define FAR_OFFSET ((cl_long)1 << 41)

/* Kernel "scatter" with its arguments set: it writes ones into out, or a buffer of its own, at offset. */
cl_kernel helper_scatter(cl_mem out, cl_long offset);
/* Kernel "spin", set to run for about that long. Finding out how takes HELPER_TRIAL_LAUNCHES launches. */
cl_kernel helper_spinner(double seconds);
#define HELPER_TRIAL_LAUNCHES 5
/* Runs scatter once, so that later launches do not wait for PoCL to compile it. */
void helper_warm_up(void);

/* Launches one work-item, after wait unless that is NULL. */
void helper_launch(cl_command_queue queue, cl_kernel kernel, cl_event wait, cl_event *done);
/* A blocking read of the first element. */
cl_int helper_read(cl_command_queue queue, cl_mem buffer, float *first);

cl_command_queue helper_queue(cl_command_queue_properties properties);
cl_event helper_user_event(void);
void helper_sleep(double seconds);
/* Prints name=code. */
void helper_print(const char *name, cl_int code);
/* Finishes and releases the queues from helper_queue, then does probe_end. */
int helper_end(void);

#endif
