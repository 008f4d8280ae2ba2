/* What all probes share. A probe is a plain OpenCL program that commits one real mistake:
 *
 *     NAME [fixed] [VARIANT] [NUMBER]
 *
 * It exits with 1 at the first call that fails, and prints the figures that matter as name=value.
 * PROBE_PLATFORM is part of a platform's name; without it, a GPU is preferred to any other device. */
#ifndef PROBE_H
#define PROBE_H

#include <CL/cl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) probe_check(call, #call)

struct probe {
    bool fixed;
    const char *variant;
    /* 0 unless given. */
    double number;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

extern struct probe probe;

/* variants is a list of words, the default first, or "" if there are none. */
void probe_start(int argc, char **argv, const char *variants);
/* The two halves of probe_start: the first makes no OpenCL call. */
void probe_parse(int argc, char **argv, const char *variants);
void probe_open(void);
/* Waits for the queue, releases all that the functions below have made, and returns 0. */
int probe_end(void);

bool probe_is(const char *variant);
void probe_check(cl_int code, const char *call);
void probe_print(const char *name, cl_ulong value);
pthread_t probe_thread(void *(*body)(void *), void *argument);
/* A device property of any integer type. */
cl_ulong probe_limit(cl_device_info name);

/* These make objects in probe.context, which belong to the helper. */
cl_program probe_program(const char *source, const char *options);
cl_kernel probe_kernel(cl_program program, const char *name);
/* Filled with zeroes. */
cl_mem probe_buffer(size_t bytes);
/* Two-dimensional, with four bytes a pixel, filled with zeroes. */
cl_mem probe_image(cl_mem_flags access, size_t width, size_t height);

/* For probes whose mistake is on the host, one of these kernels:
 *     scale(global float *data, float factor)          data[id] *= factor
 *     copy(global const float *in, global float *out)  out[id] = in[id]
 *     idle()                                           does nothing */
cl_kernel probe_stock_kernel(const char *name);

#endif
