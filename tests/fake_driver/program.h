/* Programs. The driver always needs argument information from PoCL, but passes it on only where the
 * build asked for it. It also reads from the source what a GPU's compiler would know. Without PoCL the
 * source is ignored. */
#ifndef SIMGPU_PROGRAM_H
#define SIMGPU_PROGRAM_H

#include "object.h"

struct _cl_program {
    struct object base;
    /* As the program gave them to the last build. */
    char *options;
    bool hides_argument_info;
    bool non_uniform;
};

size_t program_private_bytes(cl_program program, const char *kernel_name);

#endif
