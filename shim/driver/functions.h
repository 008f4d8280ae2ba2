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
    enum result_kind result;
    struct parameter parameters[MOST_PARAMETERS + 1]; /* ends with ROLE_NONE */
};

extern const struct function function_table[FUNCTION_COUNT];

/* FUNCTION_COUNT for a name that is not in the table. */
enum function_id function_named(const char *name);

#endif
