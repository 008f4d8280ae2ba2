/* What the test programs share: ready kernels and queues in probe.context. */
#ifndef HELPER_H
#define HELPER_H

#include "clblame.h"
#include "probe.h"

/* An offset for the scatter kernel that faults on every device. */
#define FAR_OFFSET ((cl_long)1 << 41)

/* Kernel "scatter" with its arguments set: it writes ones into out, or a buffer of its own, at offset. */
cl_kernel helper_scatter(cl_mem out, cl_long offset);
/* Kernel "spin", with a fixed amount of work that takes roughly that long. Nothing may rest on how long. */
cl_kernel helper_spinner(double seconds);
/* Kernel "hold", which runs until it is released. It reads the host's memory, so it needs PoCL or the test
 * driver. */
cl_kernel helper_held(void);
/* Returns once the held kernel, launched on probe.queue, is running. */
void helper_await_held(void);
/* Lets the held kernel end, with a far write or without. */
void helper_release_held(bool fault);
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
