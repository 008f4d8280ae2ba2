/* Props for the scenes: ready kernels and queues in probe.context. */
#ifndef SCENE_H
#define SCENE_H

#include "probe.h"

/* An offset for the scatter kernel that faults on every device. */
#define SCENE_FAR ((cl_long)1 << 41)

/* Kernel "scatter" with its arguments set: it writes ones into out, or a buffer of its own, at offset. */
cl_kernel scene_scatter(cl_mem out, cl_long offset);
/* Kernel "spin", set to run for about that long. Finding out how takes SCENE_TRIAL_LAUNCHES launches. */
cl_kernel scene_spinner(double seconds);
#define SCENE_TRIAL_LAUNCHES 5
/* Runs scatter once, so that later launches do not wait for PoCL to compile it. */
void scene_warm_up(void);

/* Launches one work-item, after wait unless that is NULL. */
void scene_launch(cl_command_queue queue, cl_kernel kernel, cl_event wait, cl_event *done);
/* A blocking read of the first element. */
cl_int scene_read(cl_command_queue queue, cl_mem buffer, float *first);

cl_command_queue scene_queue(cl_command_queue_properties properties);
cl_event scene_user_event(void);
void scene_sleep(double seconds);
/* Prints name=code. */
void scene_print(const char *name, cl_int code);
/* Finishes and releases the queues from scene_queue, then does probe_end. */
int scene_end(void);

#endif
