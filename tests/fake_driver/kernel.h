/* Kernels and their arguments. Without PoCL every kernel takes (global int *data, int count). */
#ifndef SIMGPU_KERNEL_H
#define SIMGPU_KERNEL_H

#include "memory.h"

enum argument_kind {
    ARGUMENT_OTHER,
    ARGUMENT_CONSTANT,
    ARGUMENT_READ_IMAGE,
    ARGUMENT_WRITE_IMAGE,
    ARGUMENT_SAMPLER,
    ARGUMENT_KINDS
};

struct argument {
    enum argument_kind kind;
    bool is_set;
    /* A kernel does not keep its arguments alive, so the handle may since have gone to another object. */
    cl_mem memory;
    unsigned generation;
    cl_long number; /* the value, if it has the size of an int or a long */
    void *pointer;
};

struct _cl_kernel {
    struct object base;
    char *name;
    bool misnamed;
    cl_ulong static_local_bytes, private_bytes;
    cl_uint count;
    struct argument *arguments;
};

cl_ulong kernel_local_bytes(cl_kernel kernel);

#endif
