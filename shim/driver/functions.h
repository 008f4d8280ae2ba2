/* The functions of functions.def as data: their ids, names and parameters. */
#ifndef DRIVER_FUNCTIONS_H
#define DRIVER_FUNCTIONS_H

#include <CL/cl.h>
#include <CL/cl_egl.h>
#include <CL/cl_gl.h>
#include <stdbool.h>

typedef void (*context_notify_fn)(const char *, const void *, size_t, void *);
typedef void (*context_destructor_fn)(cl_context, void *);
typedef void (*memory_destructor_fn)(cl_mem, void *);
typedef void (*program_notify_fn)(cl_program, void *);
typedef void (*event_notify_fn)(cl_event, cl_int, void *);
typedef void (*native_kernel_fn)(void *);
typedef void (*svm_free_fn)(cl_command_queue, cl_uint, void **, void *);

enum function_id {
#define FN(name, ...) FN_##name,
#include "driver/functions.def"
#undef FN
    FUNCTION_COUNT
};

enum role {
    ROLE_NONE,
#define ROLE(name, shown) ROLE_##name,
#include "driver/roles.def"
#undef ROLE
    ROLE_TOTAL
};

enum function_flag {
    QUERIES = 1 << 0,          /* changes nothing */
    MAY_FAIL = 1 << 1,         /* programs call it to see whether the device can do it */
    RELEASES = 1 << 2,         /* a handle */
    FREES = 1 << 3,            /* an address */
    WAITS = 1 << 4,            /* for a queue, or for the events of its list */
    RETURNS_FUNCTION = 1 << 5, /* the address of an extension's */

    MAKES_CONTEXT = 1 << 6,
    MAKES_QUEUE = 1 << 7,
    MAKES_BUFFER = 1 << 8,
    MAKES_IMAGE = 1 << 9,
    MAKES_SAMPLER = 1 << 10,
    MAKES_PROGRAM = 1 << 11,
    MAKES_KERNEL = 1 << 12,
    MAKES_PIPE = 1 << 13,
    MAKES_SVM = 1 << 14,
    HOST_BACKED = 1 << 15, /* what it allocates takes no device memory */

    TAKES_SOURCE = 1 << 16, /* a program made with none of these three is made from IL */
    TAKES_BINARY = 1 << 17,
    TAKES_BUILT_INS = 1 << 18,
    BUILDS = 1 << 19,
    COMPILES = 1 << 20,
    LINKS = 1 << 21,

    LAUNCHES = 1 << 22,
    RUNS_RECORDING = 1 << 23, /* a command buffer */
    OF_IMAGE = 1 << 24,       /* each side of the transfer that has an origin is an image */
    BY_ADDRESS = 1 << 25, /* a copy or fill that no driver checks, so it can kill a device as a kernel can */
    MAKES_USM = 1 << 26,
    SETS_HINT = 1 << 27, /* programs pass it what only some drivers know */
};

enum scope { SCOPE_CORE, SCOPE_EXPORTED, SCOPE_EXTENSION };
enum result_kind { RESULT_STATUS, RESULT_POINTER, RESULT_NOTHING };
enum { MOST_PARAMETERS = 14 };

struct parameter {
    const char *name;
    enum role role;
};

struct function {
    const char *name;
    enum scope scope;
    unsigned flags;
    enum result_kind result;
    struct parameter parameters[MOST_PARAMETERS + 1]; /* ends with ROLE_NONE */
};

extern const struct function function_table[FUNCTION_COUNT];

/* FUNCTION_COUNT for a name that is not in the table. */
enum function_id function_named(const char *name);

#endif
