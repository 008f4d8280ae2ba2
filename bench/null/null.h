/* An OpenCL driver that accepts every call and runs nothing, so that what is left to measure is the
 * caller's own work. Arguments and launches take no lock and, once warm, no memory.
 *
 * A program has a kernel of any name that does not start with "missing". Each takes
 * (global float *data, int count). A command is complete at once; with NULLCL_STALLED set, status
 * queries say for ever that it has not started. */
#ifndef NULL_H
#define NULL_H

#include <CL/cl_icd.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The signatures are OpenCL's, and ignoring their parameters is the point. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { NULL_ARGUMENTS = 2, NULL_LONGEST_NAME = 32 };

/* What every handle points to. It fills a cache line, so that threads do not share one. */
struct object {
    _Alignas(64) const cl_icd_dispatch *dispatch;
    atomic_uint references;
    struct pool *pool; /* events only */
    union {
        struct object *next; /* in the pool */
        cl_command_queue_properties properties;
        char name[NULL_LONGEST_NAME];
    };
};

extern cl_icd_dispatch null_dispatch;
extern struct object null_platform, null_device;

/* Each part puts its functions into null_dispatch. */
void objects_install(void);
void commands_install(void);
void queries_install(void);

/* Both abort when memory runs out. */
void *object_create(cl_int *code);
void *object_create_event(void);

cl_int queries_platform(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                        size_t *size_out);

#endif
